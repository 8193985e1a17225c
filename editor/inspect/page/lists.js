// The keyboard in lists, and the dialog that offers one to pick from.

// linkSearch lets a box search a list. From the box, Down goes to the first result and Enter chooses it.
function linkSearch(box, list, search) {
  let searching;
  box.oninput = () => searching = search(box.value);
  box.onkeydown = async event => {
    if (event.isComposing || event.key !== 'ArrowDown' && event.key !== 'Enter') return;
    event.preventDefault();
    const text = box.value;
    await searching;
    if (box.value !== text || document.activeElement !== box) return;
    const first = list.querySelector('.label');
    if (event.key === 'ArrowDown') first?.focus();
    if (event.key === 'Enter' || followsFocus(list)) first?.click();
  };
  list.onkeydown = event => onListKey(event, box, list);
}

// In a list marked so, moving to a line shows it. In the others, choosing a line changes something.
const followsFocus = list => list.classList.contains('follows');

function onListKey(event, box, list) {
  const labels = [...list.querySelectorAll('.label')];
  const at = labels.indexOf(event.target);
  if (at < 0 || !event.key.startsWith('Arrow') || event.altKey) return;
  event.preventDefault();
  if (event.key === 'ArrowLeft' || event.key === 'ArrowRight') {
    event.target.parentNode.querySelector(`[aria-expanded=${event.key === 'ArrowLeft'}]`)?.click();
    return;
  }
  if (event.key === 'ArrowUp' && at === 0) return box.focus();
  const next = labels[at + (event.key === 'ArrowDown' ? 1 : -1)];
  next?.focus();
  if (followsFocus(list)) next?.click();
}

const picker = {
  controller: null,
  find: null,

  // open shows the items that find(text, offset, signal) returns.
  open(title, find, {asksName = false} = {}) {
    this.find = find;
    $('picker-title').textContent = title;
    $('picker-search').value = '';
    Object.assign($('picker-name'), {value: '', hidden: !asksName});
    $('picker-list').replaceChildren();
    $('picker').onclose = () => this.controller.abort();
    $('picker').showModal();
    this.load(0);
  },

  async load(offset) {
    this.controller?.abort();
    this.controller = new AbortController();
    const {signal} = this.controller;
    try {
      reconcile($('picker-list'), await this.find($('picker-search').value, offset, signal));
    } catch (error) {
      if (!signal.aborted) reconcile($('picker-list'), [notice(error.message)]);
    }
  },
};

// pickObject lets the user choose among the objects that a reference can hold.
function pickObject(row) {
  const choose = node => {
    $('picker').close();
    editRow(row, () => ({action: 'link', target: node.id}));
  };
  const find = async (text, offset, signal) => {
    const found = await call('search', {text, offset, for: {id: row.id, path: row.path}}, {signal});
    if (offset > 0 && offset >= found.total) return find(text, 0, signal);
    return foundItems(found, choose, to => picker.load(to));
  };
  picker.open(`${row.path}: ${row.type}`, find);
}
