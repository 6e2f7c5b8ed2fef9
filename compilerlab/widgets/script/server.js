// Asks the Jupyter server that served this page for a kernel, when the one that made an output has gone.

/**
 * Starts a kernel in a notebook's folder, takes one string from it, and ends it. The notebook's own is not disturbed.
 * @param {string} notebook Its path on the server.
 * @param {string} code
 * @param {string} expression Its value must be a string with nothing in it that Python would escape.
 */
export async function evaluateInSpareKernel(notebook, code, expression) {
  /** @type {{ path: string, kernel: { name: string } }[]} */
  const sessions = await (await callServer("GET", "api/sessions")).json();
  const name = sessions.find((session) => session.path === notebook)?.kernel.name;
  const kernel = await (await callServer("POST", "api/kernels", { name, path: notebook })).json();
  try {
    const reply = await executeIn(kernel.id, { code, silent: true, user_expressions: { wanted: expression } });
    const outcome = reply.user_expressions?.wanted ?? reply;
    if (outcome.status !== "ok") throw new Error(outcome.evalue);
    return outcome.data["text/plain"].slice(1, -1);
  } finally {
    await callServer("DELETE", `api/kernels/${kernel.id}`);
  }
}

/** @returns {{ baseUrl: string, token: string }} */
function serverSettings() {
  return JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}");
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 */
async function callServer(method, path, body) {
  const { baseUrl, token } = serverSettings();
  /** @type {Record<string, string>} */
  const headers = { "X-XSRFToken": document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "" };
  if (token) headers.Authorization = `token ${token}`;
  const response = await fetch(baseUrl + path, { method, headers, body: body && JSON.stringify(body) });
  if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`);
  return response;
}

/**
 * One `execute_request` of Jupyter's messaging protocol.
 * @param {string} kernel
 * @param {object} content
 * @returns {Promise<Evaluation & { user_expressions?: { wanted?: Evaluation } }>}
 */
function executeIn(kernel, content) {
  const address = new URL(`${serverSettings().baseUrl}api/kernels/${kernel}/channels`, location.href);
  const socket = new WebSocket(address.href.replace(/^http/, "ws"));
  const header = { msg_id: kernel, msg_type: "execute_request", session: kernel, username: "", version: "5.3" };
  socket.onopen = () =>
    socket.send(JSON.stringify({ channel: "shell", header, parent_header: {}, metadata: {}, content }));
  return new Promise((resolve, reject) => {
    socket.onclose = () => reject(new Error("the connection to the server was lost"));
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.header.msg_type === "execute_reply") resolve(message.content);
      else if (["restarting", "dead"].includes(message.content.execution_state)) reject(new Error("the kernel died"));
      else return;
      socket.close();
    };
  });
}
