// Sending the edit of a row.

// What this page's edits have made of slice elements, oldest first. An edit made
// before the next refresh would otherwise be refused for the page's own change.
const ownChanges = [];

function seenAfterOwnChanges(row) {
  const follow = (element, {id, before, after}) => {
    const isSame = id === row.id && before.list === element.list && before.index === element.index && before.hash === element.hash;
    return isSame ? after : element;
  };
  return row.seen.map(element => ownChanges.slice(row.asOf).reduce(follow, element));
}

// editRow makes the edit that fields returns, of the row as it was shown.
function editRow(row, fields, {onReply, onFailure} = {}) {
  let sent;
  const request = () => {
    sent = {id: row.id, path: row.path, seen: seenAfterOwnChanges(row), ...fields()};
    return sent;
  };
  return change('edit', request, {
    onReply(reply) {
      sent.seen.forEach((before, i) => ownChanges.push({id: row.id, before, after: reply.seen[i]}));
      setProblem(row, null);
      onReply?.(reply);
    },
    onFailure(error) {
      // A struct that the game changes in every frame looks like another element each time.
      const insist = error.status === 409 && (() => editRow(row, () => ({...sent, seen: []})));
      const prefix = row.path + ': ';
      setProblem(row, {message: error.message.startsWith(prefix) ? error.message.slice(prefix.length) : error.message, insist});
      onFailure?.(error);
    },
  });
}

// addTo opens a slice, a map or a nil pointer where its new part will be, and adds that.
function addTo(row, fields, handlers) {
  details.open[row.path] = row.kind === 'map' ? row.offset ?? 0 : Math.floor((row.total ?? 0) / pageSize) * pageSize;
  return editRow(row, () => ({action: 'add', ...fields}), handlers);
}
