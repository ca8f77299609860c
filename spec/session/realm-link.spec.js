// What an exchange with no news says of a realm's contexts.
import { NO_ORDERS } from '../../lib/page/agent/protocol.js'
import { RealmLink } from '../../lib/session/realm-link.js'

const status = { id: 0, state: 'idle', drawnFrames: 0, engines: [], unhookedEngines: [] }
const UPDATE = JSON.stringify({ agentId: 1, contexts: [{ status }], backlog: 0 })

test.each([
  ['a page that is paused in the debugger keeps them', async () => null, false],
  ['so does a call that fails', () => Promise.reject(new Error('Busy')), false],
  ['a document without the agent has lost them', async () => undefined, true],
])('%s', async (_, answer, isGone) => {
  const realm = { kind: 'page', evaluate: async () => UPDATE }
  const contexts = []
  const link = new RealmLink(
    realm,
    (context) => contexts.push(context),
    () => {},
  )
  await link.exchange(NO_ORDERS, () => 0)
  realm.evaluate = answer
  await link.exchange(NO_ORDERS, () => 1)
  expect(contexts.map((context) => context.isGone === true)).toEqual([isGone])
})
