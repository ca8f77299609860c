// Starts the long test files first, so that none is left running beside idle cores. Jest's own
// order goes by earlier timings, and in a fresh clone by size, which says little here.
const { default: Sequencer } = require('@jest/test-sequencer')

const LONGEST_FIRST = ['slow', 'browser', 'node', 'timing', 'slow-timing']
const rankOf = (test) => LONGEST_FIRST.indexOf(test.context.config.displayName.name)

module.exports = class LongestFirst extends Sequencer {
  async sort(tests) {
    return (await super.sort(tests)).sort((first, second) => rankOf(first) - rankOf(second))
  }
}
