import { ifNotIn } from "@codemirror/autocomplete";
import { SQLDialect, sql } from "@codemirror/lang-sql";
import { columnNames, pysparkNames } from "./vocabulary.js";

const SPARK_SQL = SQLDialect.define({
  keywords:
    "all and anti as asc between by cache case cast cluster create cross cube current desc describe " +
    "distinct distribute drop else end except exists explain false filter first following from full " +
    "global group grouping having ilike in inner insert intersect interval into is join last lateral " +
    "left like limit natural not null nulls offset on or order outer over partition pivot preceding " +
    "range recursive replace right rlike rollup row rows select semi sets show sort table tables " +
    "tablesample temp temporary then true unbounded union unpivot using values view when where window with",
  types:
    "array bigint binary boolean date decimal double float int integer long map smallint string " +
    "struct timestamp timestamp_ntz tinyint variant",
  identifierQuotes: "`",
  doubleQuotedStrings: true,
  backslashEscapes: true,
});

// In pyspark.sql.functions, but not functions in SQL.
const PYTHON_ONLY =
  /[A-Z]|udt?f$|^(asc|desc|call)(_|$)|^(col|column|lit|expr|broadcast|when)$|_distinct$/;

export function sqlSupport(schemas) {
  const schema = Object.fromEntries(
    Object.entries(schemas).map(([table, columns]) => [table, Object.keys(columns)]),
  );
  async function complete(context) {
    const word = context.matchBefore(/[\w.]*/);
    // After a dot, the language's own source knows which table is meant.
    if (word.text.includes(".") || !(word.text || context.explicit)) return null;
    const functions = (await pysparkNames("functions"))
      .filter(({ label }) => label === "array_distinct" || !PYTHON_ONLY.test(label))
      .map((completion) => ({ ...completion, boost: -2 }));
    return { from: word.from, options: [...columnNames(schemas), ...functions], validFor: /^\w*$/ };
  }
  return [
    sql({ dialect: SPARK_SQL, schema, upperCaseKeywords: true }),
    SPARK_SQL.language.data.of({
      autocomplete: ifNotIn(["String", "LineComment", "BlockComment"], complete),
    }),
  ];
}
