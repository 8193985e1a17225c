// Undo, redo, and clearing the history.

// The steps that the buttons name. The game refuses to take any other.
const nextStep = {undo: 0, redo: 0};

function drawHistory(reply) {
  for (const [way, verb] of [['undo', 'Undo'], ['redo', 'Redo']]) {
    const names = reply[way] ?? [];
    nextStep[way] = reply[way + 'Step'] ?? 0;
    Object.assign($(way), {
      disabled: !names.length,
      title: names.slice(0, 20).join('\n'),
      textContent: names.length ? `${verb}: ${names[0]}` : verb,
    });
  }
  $('forget').disabled = !nextStep.undo && !nextStep.redo;
}

async function takeNamedStep(way) {
  const step = nextStep[way];
  await change(way, () => ({step}));
  document.activeElement.editor?.catchUp();
}

// takeNextStep waits for the changes on their way, so that Ctrl+Z straight after Enter undoes that edit.
async function takeNextStep(way) {
  const late = new Promise(resolve => setTimeout(resolve, changePatience, 'late'));
  if (await Promise.race([lastChange, late]) === 'late') return showError(new Error('Not done: ' + notAnswering));
  if (nextStep[way]) await takeNamedStep(way);
}

async function clearHistory() {
  let deleted;
  try {
    deleted = await call('deleted', {}, {signal: AbortSignal.timeout(changePatience)});
  } catch (error) {
    return showError(error.status ? error : new Error('Not done: ' + notAnswering));
  }
  const {total, names = []} = deleted;
  const others = total > names.length ? ` and ${grouped(total - names.length)} more` : '';
  const question = `Clearing the history destroys what only an undo could bring back: ${names.join(', ')}${others}.`;
  if (total === 0 || await confirmLoss(question, 'Clear history')) await change('forget');
}
