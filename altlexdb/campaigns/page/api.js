// Talks to the server. Every request is safe to repeat, so it is tried until an answer comes.

const banner = document.getElementById("connection");

export async function call(name, message) {
  const options = message && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(message),
  };
  for (let pause = 500; ; pause = Math.min(2 * pause, 5000)) {
    const response = await fetch(`api/${name}`, { ...options, signal: AbortSignal.timeout(30000) }).catch(() => null);
    const reply = await response?.json().catch(() => null);
    const refused = response && response.status >= 400 && response.status < 500 && ![408, 429].includes(response.status);
    banner.hidden = Boolean(refused || (response?.ok && reply));
    if (refused) throw new Error(reply?.error ?? response.status);
    if (banner.hidden) return reply;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}
