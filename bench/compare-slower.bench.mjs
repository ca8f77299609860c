// Does `compare` catch 5% more work, in one scope and in all of them?
import { checkIntervalsAndTime, compareMany, counter } from './compare-support.mjs'

const OBJECTS = ['Crate', 'Ball', 'Gem', 'Knot']
const CHANGE = 21 / 20 - 1

export default async function (result) {
  const inOne = compareMany((index) => OBJECTS[index % OBJECTS.length])
  const blamed = ({ scopes }) =>
    scopes.filter(({ verdict }) => verdict === 'slower').map(({ path }) => path.at(-1))
  const isCaught = (each) => each.status === 1 && blamed(each).join() === each.query
  const rowOf = ({ scopes, query }) => scopes.find(({ path }) => path.at(-1) === query)
  const missed = inOne.filter((each) => !isCaught(each))
  const describe = (each) =>
    `${each.query} ${rowOf(each)
      .interval.map((end) => Math.round(end * 100))
      .join('…')}% ${blamed(each)}`.trim()
  counter(result, 'one scope 5% slower', inOne)('caught, and it alone blamed', isCaught, {
    atLeast: 18,
    detail: missed.length > 0 ? `missed: ${missed.map(describe).join('; ')}` : '',
  })
  checkIntervalsAndTime(result, 'one scope 5% slower', inOne, rowOf, CHANGE)

  const inAll = compareMany(() => 'all')
  counter(result, 'everything 5% slower', inAll)('caught', ({ failed }) => failed.includes('gpu'), {
    atLeast: 18,
  })
  checkIntervalsAndTime(result, 'everything 5% slower', inAll, ({ totals }) => totals[0], CHANGE)
}
