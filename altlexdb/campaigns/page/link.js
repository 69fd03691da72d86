// Who the worker is, from the link that their service made, and what the browser remembers for them.

const query = new URLSearchParams(location.search);

// A placeholder that the service did not fill in is no value.
function parameter(...names) {
  const given = [...query].filter(([, value]) => value.trim() && !/^(\{\{|\$\{)/.test(value));
  const found = names.map((name) => given.find(([key]) => key.toLowerCase() === name.toLowerCase()));
  return found.find(Boolean)?.[1].trim();
}

// A frame or a private window may have no storage. The server's draft then stands alone.
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // See recall.
  }
}

export function putInLink(name, value) {
  query.set(name, value);
  history.replaceState(null, "", `?${query}`);
}

export const worker = () => parameter("PROLIFIC_PID", "workerId", "worker_id", "worker", "participant");
export const label = () => parameter("label");
export const assignment = parameter("assignmentId", "SESSION_ID");
export const isPreview = assignment === "ASSIGNMENT_ID_NOT_AVAILABLE";
export const isProlific = Boolean(parameter("PROLIFIC_PID"));

export function mturkAddress() {
  const origin = parameter("turkSubmitTo")?.replace(/\/$/, "");
  return assignment && /^https:\/\/[a-z]+\.mturk\.com$/.test(origin) ? `${origin}/mturk/externalSubmit` : null;
}

// Workers' ids are no secret, so a set also belongs to a session: the service's, or else one made up here.
export function session(renew = false) {
  if (assignment) return assignment;
  const key = `session ${location.pathname} ${worker().toUpperCase()}`;
  const random = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
  const chosen = (!renew && (parameter("session") || recall(key))) || random();
  remember(key, chosen);
  putInLink("session", chosen);
  return chosen;
}
