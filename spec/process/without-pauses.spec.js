import { PAUSE_SCOPE } from '../../lib/model/drawn-frames.js'
import { withoutPauses } from '../../lib/process/without-pauses.js'
import { Block } from '../../lib/model/block.js'

const COLUMNS = ['name', 'size', 'cpuStartNs', 'cpuEndNs', 'gpuStartNs', 'gpuEndNs']

function cut(...trees) {
  const references = trees.map((rows) => {
    const block = new Block(1, rows.length)
    for (const values of rows) {
      const row = block.spans.length++
      COLUMNS.forEach((column, index) => (block.spans[column][row] = values[index]))
    }
    return { block, tree: 0, row: 0 }
  })
  return [...withoutPauses({ trees: () => references }, false).trees()].map(({ block }) =>
    block.spans.name.map((_, row) => COLUMNS.map((column) => block.spans[column][row])),
  )
}

test('a pause leaves its frame on both timelines, and later frames move up', () => {
  expect(
    cut(
      [
        ['frame', 4, 0, 110, 2, 130],
        ['sky', 1, 0, 4, 2, 12],
        [PAUSE_SCOPE, 1, 4, 104, 12, 112],
        ['hud', 1, 104, 110, 112, 130],
      ],
      [['frame', 1, 140, 150, 142, 170]],
    ),
  ).toEqual([
    [
      ['frame', 3, 0, 10, 2, 30],
      ['sky', 1, 0, 4, 2, 12],
      ['hud', 1, 4, 10, 12, 30],
    ],
    [['frame', 1, 40, 50, 42, 70]],
  ])
})

test('a pause ahead of a frame is not kept', () => {
  expect(cut([[PAUSE_SCOPE, 1, 0, 100, 0, 1]], [['frame', 1, 100, 110, 103, 120]])).toEqual([
    [['frame', 1, 0, 10, 3, 20]],
  ])
})
