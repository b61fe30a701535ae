// The authors' pages. Learners never download any of this.

const PAGES = {
  editor: () => import("./editor-page.js"),
  overview: () => import("./overview-page.js"),
};

const root = document.querySelector("[data-authoring]");
const { mount } = await PAGES[root.dataset.authoring]();
await mount(root, JSON.parse(root.dataset.state));
root.dataset.mounted = "";
