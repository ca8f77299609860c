// A load that hangs is tried once more, and nothing else is.
import { pastOneHang } from '../../lib/node/compare/load-until-settled.js'
import { HUNG } from '../../lib/node/record/guard.js'

const HANG = `head: ${HUNG} within 30 s`

/** The first loads fail with these messages. */
async function loadAfter(...failures) {
  const warnings = []
  const load = async () => {
    if (failures.length > 0) throw new Error(failures.shift())
    return 'loaded'
  }
  return [await pastOneHang(load, { warn: (text) => warnings.push(text) }), warnings]
}

test('one hang costs no load, and is told of', async () => {
  expect(await loadAfter()).toEqual(['loaded', []])
  expect(await loadAfter(HANG)).toEqual(['loaded', [expect.stringContaining(HANG)]])
})

test('a second hang in a row ends the comparison, as any other error does at once', async () => {
  await expect(loadAfter(HANG, HANG)).rejects.toThrow(HANG)
  await expect(loadAfter('base: it crashed')).rejects.toThrow('it crashed')
})
