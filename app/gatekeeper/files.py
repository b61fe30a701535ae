"""Which files, formats and options Spark may be asked for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from app.limits import Refused

FORMATS = ("csv", "json", "parquet", "orc", "text", "xml")

# None of these names a file, a class or a host.
_OPTIONS = frozenset(
    """
    header inferSchema sep delimiter quote quoteAll escape escapeQuotes comment encoding charset
    enforceSchema ignoreLeadingWhiteSpace ignoreTrailingWhiteSpace nullValue nanValue emptyValue
    positiveInf negativeInf dateFormat timestampFormat timestampNTZFormat timeFormat timeZone
    locale preferDate maxColumns maxCharsPerColumn mode columnNameOfCorruptRecord multiLine
    lineSep charToEscapeQuoteEscaping unescapedQuoteHandling samplingRatio wholetext extension
    enableDateTimeParsingFallback inferTimestamp singleVariantColumn
    primitivesAsString prefersDecimal allowComments allowUnquotedFieldNames allowSingleQuotes
    allowNumericLeadingZeros allowBackslashEscapingAnyCharacter allowUnquotedControlChars
    allowNonNumericNumbers dropFieldIfAllNull ignoreNullFields pretty sortKeys
    rowTag rootTag attributePrefix valueTag excludeAttribute ignoreSurroundingSpaces
    ignoreNamespace wildcardColName declaration arrayElementName validateName indent
    compression codec mergeSchema overwriteSchema maxRecordsPerFile partitionOverwriteMode
    datetimeRebaseMode int96RebaseMode pathGlobFilter recursiveFileLookup modifiedBefore
    modifiedAfter ignoreCorruptFiles ignoreMissingFiles
    """.lower().split()
)
# The JVM loads a class of any other name.
_CODECS = frozenset(
    ["none", "uncompressed", "bzip2", "gzip", "lz4", "lz4_raw", "snappy", "deflate", "zlib", "zstd"]
)
# Hadoop expands braces that hold a slash, and drops backslashes, before it resolves `..`.
_LEAVES_FOLDER = re.compile(r"^[/~]|\.\.|[\\:\x00]|\{[^}]*[/{]|_spark_metadata")
_LONGEST_PATH = 1_000


@dataclass(frozen=True, slots=True)
class FileSpace:
    """The folder in which one run's paths are resolved."""

    root: Path
    scratch: str  # the script's own working folder; paths under it count as relative

    def resolve(self, path: str) -> str:
        relative = re.sub(rf"^(file:/*(?=/))?{re.escape(self.scratch)}(/+|$)", "./", path)
        if not relative or len(relative) > _LONGEST_PATH or _LEAVES_FOLDER.search(relative):
            raise Refused(
                f"The path {path[:200]!r} is outside this run's private folder.",
                'Use a relative path without `..`, such as "out/orders".',
            )
        return str(self.root / relative)


def check_format(name: str) -> None:
    if name.lower() not in (*FORMATS, "noop"):
        raise Refused(
            f"The format {name[:100]!r} is not offered here.",
            f"Use one of {', '.join(FORMATS)}. Parquet is the nearest to Delta, Iceberg and Avro.",
        )


def check_options(options: Iterable[tuple[str, str]]) -> None:
    for key, value in options:
        if key.lower() not in _OPTIONS:
            raise Refused(
                f"The option {key[:100]!r} is not allowed here.",
                "Check its spelling. Options that describe the data, such as `header`, `sep`, "
                "`inferSchema` and `dateFormat`, all work.",
            )
        if key.lower() in ("compression", "codec") and value.lower() not in _CODECS:
            raise Refused(
                f"The compression {value[:100]!r} is not offered here.",
                f"Use one of {', '.join(sorted(_CODECS))}.",
            )
