// Reads the rows of a recorded page.
import { isWaitRow } from '../../lib/model/stalls.js'

/** Without the rows of waits, which come and go with the machine's load, or a root that has only those. */
export function workRows({ scopes }) {
  const isWait = ({ path }) => path.some(isWaitRow)
  const hasWork = (root) =>
    scopes.some((row) => row.path[0] === root && row.path[1] && !isWait(row))
  return scopes.filter(
    (row) => !isWait(row) && (row.path[0] !== 'outside frames' || hasWork(row.path[0])),
  )
}

/** The names of the rows right under `path`, which leaves out `frame`. Clears and the like don't count. */
export function rowsUnder(report, ...path) {
  const isChild = (scope) =>
    scope.path.length === path.length + 2 && path.every((name, at) => scope.path[at + 1] === name)
  return workRows(report)
    .filter((scope) => scope.path[0] === 'frame' && isChild(scope))
    .map((scope) => scope.path.at(-1))
    .filter((name) => !['clear', 'blit', 'uploads', 'mipmaps'].includes(name))
}

export function placeOf({ places }, ...path) {
  const place = places.find((each) => each.path.join('\n') === ['frame', ...path].join('\n'))
  expect(place).toBeDefined()
  return place
}
