// The `why` command. spec/slow-timing has the other causes.
import { useWhy } from '../support/why.js'

const { planted } = useWhy()

test('it finds overdraw', async () => {
  const { scope, report } = await planted('overdraw', '--no-copies', '--experiment-seconds', '15')
  expect([scope.path.at(-1), scope.why.cause]).toEqual(['Planted', 'overdraw'])
  expect(scope.why.savedMs).toBeGreaterThan(report.why.frameMs / 2)
  // Altered frames are in none of the statistics.
  expect([report.frames, scope.presence, scope.draws]).toEqual([10, 1, 1])
})
