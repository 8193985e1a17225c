// Requests to the game, which may be slow, stopped in a debugger, or gone.

const notAnswering = 'the game is not answering: it may be busy, or stopped in a debugger';
const changePatience = 4000; // milliseconds

// How far the game's clock is ahead of the page's, at least. A tunnel may lead to another machine.
let clockAhead = null;

async function call(name, request = {}, {signal, until} = {}) {
  const query = new URLSearchParams(until ? {call: name, until} : {call: name});
  let response;
  try {
    response = await fetch('?' + query, {method: 'POST', body: JSON.stringify(request), signal});
  } catch (error) {
    throw signal?.aborted ? error : new Error(notAnswering);
  }
  if (response.ok) return response.json();
  const message = (await response.text()).trim().replace(/^(uobject|undo|asset|prefab): /, '');
  throw Object.assign(new Error(message), {status: response.status});
}

let lastChange = Promise.resolve();

// change asks for a change, after all those asked before, and then refreshes the
// page. It calls request when its turn has come. The game refuses a change that
// it gets to only after the page has given up on it.
async function change(name, request = () => ({}), {onReply, onFailure} = {}) {
  const until = clockAhead === null ? null : Date.now() + clockAhead + changePatience;
  const fail = error => {
    showError(error);
    onFailure?.(error);
  };
  const timer = setTimeout(fail, changePatience, new Error('The game did not answer in time, and will not take this up later.'));
  const send = async () => {
    try {
      const reply = await call(name, request(), {until});
      hideError();
      drawHistory(reply);
      onReply?.(reply);
    } catch (error) {
      fail(error.status === 503 ? new Error('Not done: ' + error.message) : error);
    }
    clearTimeout(timer);
  };
  resetWhy();
  lastChange = lastChange.then(send);
  await lastChange;
  await refreshAll();
}

// live returns a function that runs load now, and then about once a second, or
// less often if it takes long. Each call cancels the load before it.
function live(load, wanted = () => true) {
  let controller, timer;
  return async function refresh() {
    controller?.abort();
    clearTimeout(timer);
    controller = new AbortController();
    const {signal} = controller;
    const began = performance.now();
    try {
      if (wanted() && !document.hidden) await load(signal);
    } catch (error) {
      if (!signal.aborted && !isOutage(error)) showError(error);
    }
    if (!signal.aborted) timer = setTimeout(refresh, Math.min(700 + 4 * (performance.now() - began), 5000));
  };
}

// The header tells of an outage, so the panels need not.
const isOutage = error => error.status === 503 || error.message === notAnswering;

function refreshAll() {
  return Promise.all([refreshStatus(), refreshTree(), refreshDetails(), refreshClasses()]);
}
