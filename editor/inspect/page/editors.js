// The controls that edit a row's value. They outlast refreshes, which only tell them of the game's value.

function editorItems(row) {
  const shown = text => item('text', text, () => h('span.clip.dim', {title: text}, text));
  const button = (label, title, act) => !row.locked && rowButton(row, label, title, act);
  if (row.error) return [item('error', row.error, () => h('span.clip.bad', {title: row.error}, row.error))];
  switch (row.kind) {
    case 'bool': case 'enum': case 'class':
      return [editorItem(ChoiceEditor, row, [row.kind, row.locked, choicesOf(row)])];
    case 'reference':
      return [row.target ? item('link', row.target, () => objectLink(row.target)) : shown('nil'), button('pick', 'Pick', () => pickObject(row))];
    case 'pointer':
      return [shown('nil'), button('new', 'Make', () => addTo(row))];
    case 'slice': case 'bytes':
      return [shown(row.text), item('count', row.total, () => h('span.note', null, counted(row.total ?? 0, 'item'))),
        button('+', 'Add to', () => addTo(row))];
    case 'map':
      return [shown(counted(row.total ?? 0, 'key')), !row.locked && editorItem(KeyEditor, row)];
    case 'array': case 'struct': case 'opaque':
      return [shown(row.text)];
  }
  return [row.locked ? shown(row.text) : editorItem(TextEditor, row, [row.min, row.max, sliderStep(row)])];
}

// editorItem keeps one editor for as long as its shape is the same.
function editorItem(Editor, row, shape) {
  const build = () => {
    const editor = new Editor(row);
    return h('span.editor', {follow: latest => editor.follow(latest)}, editor.elements);
  };
  return item(Editor.name, shape, build, element => element.follow(row));
}

function choicesOf(row) {
  return row.kind === 'bool' ? [] : [...new Set([...row.choices ?? [], row.text])];
}

function rangeText({min, max}) {
  if (min && max) return `${min}–${max}`;
  if (min) return `≥ ${min}`;
  return max ? `≤ ${max}` : '';
}

// A check box, or a list of an enum's members or of classes.
class ChoiceEditor {
  pending = 0; // edits on their way

  constructor(row) {
    const common = {ariaLabel: row.path, disabled: Boolean(row.locked), onchange: () => this.store()};
    this.isBool = row.kind === 'bool';
    this.control = this.isBool
      ? h('input', {...common, type: 'checkbox'})
      : h('select', common, choicesOf(row).map(value => h('option', {value}, value || 'nil')));
    this.elements = [this.control];
  }

  get text() {
    return this.isBool ? String(this.control.checked) : this.control.value;
  }

  follow(row) {
    this.row = row;
    if (!this.pending) this.show();
  }

  show() {
    if (this.isBool) this.control.checked = this.row.text === 'true';
    else if (this.text !== this.row.text) this.control.value = this.row.text;
  }

  async store() {
    const {text} = this;
    this.pending++;
    await editRow(this.row, () => ({action: 'set', text}), {onFailure: () => this.show()});
    this.pending--;
    this.follow(this.row);
  }
}

// A box for a map's new key, and the button that adds it.
class KeyEditor {
  constructor(row) {
    this.box = h('input.key', {type: 'text', placeholder: 'new key', ariaLabel: 'New key of ' + row.path, spellcheck: false});
    this.box.onkeydown = event => {
      if (event.key === 'Enter' && !event.isComposing) this.add();
    };
    this.elements = [this.box, h('button.small', {title: 'Add to', ariaLabel: 'Add to ' + row.path, onclick: () => this.add()}, '+')];
  }

  follow(row) {
    this.row = row;
  }

  add() {
    const text = this.box.value;
    const onReply = () => {
      if (this.box.value === text) this.box.value = '';
    };
    this.box.focus();
    addTo(this.row, {text, quoted: /^".*"$/.test(text)}, {onReply});
  }
}

// A box for a number or a text. While it has the focus no refresh touches it,
// and the game's value is shown beside it. Only Enter, Tab or a click elsewhere stores.
class TextEditor {
  hasDraft = false; // something has been typed, and not yet stored
  pending = 0;      // edits on their way
  latest = null;    // the row as the game last sent it
  shown = null;     // the row whose text was last put in the box

  constructor(row) {
    this.box = h('input', {type: 'text', ariaLabel: row.path, spellcheck: false, autocomplete: 'off', editor: this});
    this.box.oninput = () => {
      this.hasDraft = true;
      this.drawNow();
    };
    this.box.onkeydown = event => this.onKey(event);
    this.box.onblur = () => {
      if (!this.hasFocus) this.abandon(); // it keeps the focus while another window is in front
    };
    this.now = h('span.now.clip', {hidden: true});
    this.slider = sliderStep(row) ? new Slider(this, row) : null;
    this.box.classList.toggle('short', Boolean(this.slider));
    this.elements = [this.box, this.slider?.control, rangeText(row) && h('span.note', null, rangeText(row)), this.now];
  }

  get hasFocus() {
    return document.activeElement === this.box;
  }

  follow(row) {
    this.latest = row;
    if (!this.pending && !this.hasFocus && !this.slider?.isHeld) this.catchUp();
    this.drawNow();
  }

  // catchUp shows the game's value, unless something is being typed.
  catchUp() {
    if (this.hasDraft) return;
    this.shown = this.latest;
    if (this.box.value !== this.latest.text) this.box.value = this.latest.text;
    this.slider?.show(this.latest.text);
    this.drawNow();
  }

  drawNow() {
    this.now.hidden = !this.hasFocus || this.pending > 0 || this.box.value === this.latest.text;
    this.now.textContent = 'now ' + this.latest.text;
  }

  abandon() {
    this.hasDraft = false;
    if (this.hasFocus) this.box.blur();
    this.follow(this.latest);
  }

  onKey({key, isComposing}) {
    if (isComposing) return;
    if (key === 'Escape') this.abandon();
    else if (key === 'Enter' || key === 'Tab' && this.hasDraft) this.store();
  }

  store() {
    const text = this.box.value;
    this.hasDraft = false;
    if (this.shown.kind === 'duration' && /^\s*[-+]?0*[1-9]\d*\s*$/.test(text)) { // the game would take it for nanoseconds
      setProblem(this.shown, {message: `give a unit, such as ${text.trim()}s or ${text.trim()}ms`});
      return this.catchUp();
    }
    this.send(() => ({text, quoted: this.shown.kind === 'quoted'}));
  }

  async send(fields, onReply) {
    let isRefused = false;
    const onFailure = () => {
      isRefused = true;
      this.catchUp();
    };
    this.pending++;
    await editRow(this.shown, () => ({action: 'set', ...fields()}), {onReply, onFailure});
    this.pending--;
    if (isRefused && !this.pending) this.catchUp();
    this.follow(this.latest);
  }
}

function storeOnClickElsewhere({button, target}) {
  const {editor} = document.activeElement;
  if (button === 0 && editor?.hasDraft && target !== editor.box) editor.store();
}

// sliderStep is 0 unless the row is a number with a range that JavaScript's numbers hold exactly.
function sliderStep({kind, min, max}) {
  if (!['int', 'uint', 'float'].includes(kind) || !min || !max || Math.max(Math.abs(min), Math.abs(max)) > 1e9) return 0;
  return kind === 'float' ? 10 ** Math.floor(Math.log10((max - min) / 100)) : 1;
}

// A slider changes the game as it moves. One drag is one undo step, and so are all the keys pressed while it has the focus.
class Slider {
  step = 0;         // the undo step that further moves join
  isHeld = false;   // by a pointer or a key
  isQueued = false; // an edit waits its turn, and will send the latest position

  constructor(editor, row) {
    this.editor = editor;
    this.control = h('input', {type: 'range', ariaLabel: row.path, min: row.min, max: row.max, step: sliderStep(row),
      oninput: () => this.move(),
      onfocus: () => this.step = 0,
      onpointerdown: () => Object.assign(this, {isHeld: true, step: 0}),
      onkeydown: () => this.isHeld = true});
    for (const release of ['pointerup', 'pointercancel', 'keyup', 'blur']) this.control.addEventListener(release, () => this.isHeld = false);
  }

  show(text) {
    this.control.value = text;
  }

  move() {
    this.wanted = this.control.value;
    this.editor.box.value = this.wanted;
    if (this.isQueued) return;
    this.isQueued = true;
    const fields = () => {
      this.isQueued = false;
      return {text: this.wanted, continue: this.step};
    };
    this.editor.send(fields, reply => this.step = reply.step ?? 0);
  }
}
