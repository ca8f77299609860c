import { useFolder } from '../support/cli.js'

const folder = useFolder()

test('doctor --full gets the known answers, and saves its readings', async () => {
  const { status, stdout } = await folder.start(['doctor', '--full', '--software', '--json'])
    .finished
  const { answers, errors, folder: saved } = JSON.parse(stdout).full
  const found = (outcome) => answers.filter((answer) => answer.outcome === outcome)
  expect([errors, answers.length]).toEqual([[], 9])
  // A busy machine may spoil a ratio or leave a question open, but never names another cause.
  expect(found('right').length).toBeGreaterThan(1)
  expect(found('wrong').filter(({ expected }) => !expected.endsWith('×'))).toEqual([])
  expect(status).toBe(found('wrong').length > 0 ? 1 : 0)
  expect(folder.readJson(`${saved}/doctor.json`).full.answers).toEqual(answers)
  expect(folder.run(['report', `${saved}/why.speedscope.json`]).stdout).toContain(
    'without canvas > Heavy',
  )
})
