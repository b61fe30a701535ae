class ApiError extends Error {
  /** `status` is 0 when the server could not be reached. */
  constructor(status, message, report = null) {
    super(message);
    this.status = status;
    this.report = report;
  }

  /** The same request may well succeed later. */
  get isTemporary() {
    return [0, 502, 503, 504].includes(this.status);
  }
}

export async function api(method, url, body, { keepalive = false } = {}) {
  const isForm = body instanceof URLSearchParams;
  let response;
  try {
    response = await fetch(url, {
      method,
      keepalive,
      headers: {
        Accept: "application/json",
        ...(body && !isForm && { "Content-Type": "application/json" }),
      },
      body: isForm ? body : body && JSON.stringify(body),
    });
  } catch {
    throw new ApiError(
      0,
      "The server cannot be reached. Check that it is running, then try again.",
    );
  }
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  const fallback =
    response.status === 413
      ? "Your code is far over the source size limit."
      : `The server answered with error ${response.status}.`;
  throw new ApiError(response.status, answer?.detail ?? fallback, answer?.report);
}

const RETRY_SECONDS = [1, 2, 4, 8, 15, 30];

/** A GET that outlasts a restart of the server. */
export async function patientGet(url, onRetry = () => {}) {
  for (const seconds of RETRY_SECONDS) {
    try {
      return await api("GET", url);
    } catch (error) {
      if (!error.isTemporary) throw error;
      onRetry();
      await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    }
  }
  return api("GET", url);
}
