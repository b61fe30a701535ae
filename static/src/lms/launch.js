// The steps of an LTI launch that need a script: the platform's storage, and the cookie check.

const PATIENCE_MS = 2000;

/** Resolves to the platform's answer, or to null if it gives none. */
function ask({ target, origin }, message) {
  const message_id = crypto.randomUUID();
  return new Promise((resolve) => {
    addEventListener("message", ({ data, origin: sender }) => {
      const answers = data?.subject === `${message.subject}.response`;
      if (sender === origin && answers && data.message_id === message_id) resolve(data);
    });
    setTimeout(resolve, PATIENCE_MS, null);
    try {
      const platform = window.parent === window ? window.opener : window.parent;
      const storage = target === "_parent" ? platform : platform.frames[target];
      storage.postMessage({ ...message, message_id }, origin);
    } catch {
      resolve(null);
    }
  });
}

function offerWindow(root) {
  root.querySelector("[data-waiting]").hidden = true;
  root.querySelector("[data-blocked]").hidden = false;
}

const STEPS = {
  async store(_root, { storage, key, proof, next }) {
    await ask(storage, { subject: "lti.put_data", key, value: proof });
    location.replace(next);
  },
  async fetch(root, { storage, key }) {
    const answer = await ask(storage, { subject: "lti.get_data", key });
    if (!answer?.value) return offerWindow(root);
    const form = root.querySelector("form");
    form.elements.proof.value = answer.value;
    form.submit();
  },
  async arrive(root, { user, next }) {
    const signedIn = await fetch("/lti/signed-in").then((answer) => answer.json(), () => null);
    if (signedIn === user) location.replace(next);
    else offerWindow(root);
  },
  blocked: offerWindow,
  reply: (root) => root.querySelector("form").submit(),
};

export function mount(root, state) {
  STEPS[state.step](root, state);
}
