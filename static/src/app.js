// Pages are rendered on the server. Each `data-widget` element loads only the code it needs.

const WIDGETS = {
  bookmark: () => import("./widgets/bookmark.js"),
  check: () => import("./widgets/check.js"),
  example: () => import("./widgets/example.js"),
  exercise: () => import("./widgets/exercise.js"),
  launch: () => import("./lms/launch.js"),
  playground: () => import("./widgets/playground.js"),
  print: () => import("./widgets/print.js"),
  search: () => import("./widgets/search.js"),
  "spark-status": () => import("./widgets/spark-status.js"),
  table: () => import("./report/table.js"),
  upload: () => import("./lms/upload.js"),
};

for (const element of document.querySelectorAll("[data-widget]")) {
  WIDGETS[element.dataset.widget]().then(({ mount }) => {
    mount(element, JSON.parse(element.dataset.state ?? "{}"));
    element.dataset.mounted = "";
  });
}

// Authored tables scroll sideways on a phone, and a keyboard must be able to scroll them too.
for (const table of document.querySelectorAll(".prose table")) table.tabIndex = 0;
