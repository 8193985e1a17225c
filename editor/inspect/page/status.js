// Whether the game is there, and what the header and the charts show of it.

const statusPatience = 2500; // milliseconds

let gameRun;
let silenceTimer = null;

const refreshStatus = live(async signal => {
  // A stopped process refuses nothing: its requests only hang.
  silenceTimer ??= setTimeout(showConnection, statusPatience, notAnswering);
  const asked = Date.now();
  let status;
  try {
    status = await call('status', {}, {signal});
  } catch (error) {
    if (!signal.aborted) showConnection(error.message);
    return;
  }
  gameRun ??= status.run;
  if (status.run !== gameRun) { // the game was restarted, and its objects have other numbers
    amend({selected: 0});
    return location.reload();
  }
  if (clockAhead === null || Date.now() - asked < statusPatience) clockAhead = status.now - Date.now();
  showConnection(null);
  drawHistory(status);
  showOpenAssets(status);
  $('collect').disabled = !status.collector;
  drawObjects(status.samples);
  drawPauses(status.collections ?? [], status.collector);
});

function showConnection(trouble) {
  clearTimeout(silenceTimer);
  silenceTimer = null;
  Object.assign($('connection'), {textContent: trouble ?? 'live', className: trouble ? 'bad' : ''});
  document.body.classList.toggle('stale', Boolean(trouble));
}
