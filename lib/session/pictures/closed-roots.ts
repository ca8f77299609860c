// Hands each closed shadow root to the agent of its document, which can't find them by itself, and
// must hide what they hold.

import type { Protocol } from 'puppeteer-core'
import { AGENT } from '../../page/agent/protocol.js'
import type { ProtocolSession } from '../driver.js'

/** The protocol can't send a tree of any depth at once. */
const LEVELS_AT_ONCE = 40
const objectGroup = 'webgl-profiler closed roots'
const HAND_OVER = `function () { globalThis.${AGENT}?.canvases.addClosedRoot(this) }`

/** For all the documents of one session. */
export async function revealClosedRoots(session: ProtocolSession): Promise<void> {
  const describe = async (node: Protocol.DOM.DescribeNodeRequest) =>
    (await session.send('DOM.describeNode', { ...node, depth: LEVELS_AT_ONCE, pierce: true })).node

  async function visit(node: Protocol.DOM.Node): Promise<void> {
    const { backendNodeId } = node
    if (node.childNodeCount && !node.children) node = await describe({ backendNodeId })
    if (node.shadowRootType === 'closed') {
      const { object } = await session.send('DOM.resolveNode', { backendNodeId, objectGroup })
      const call = { objectId: object.objectId, functionDeclaration: HAND_OVER }
      await session.send('Runtime.callFunctionOn', call)
    }
    const { children = [], shadowRoots = [], contentDocument = [] } = node
    const pagesOwn = shadowRoots.filter(({ shadowRootType }) => shadowRootType !== 'user-agent')
    await Promise.all(children.concat(pagesOwn, contentDocument).map(visit))
  }

  try {
    const { result } = await session.send('Runtime.evaluate', {
      expression: 'document',
      objectGroup,
    })
    await visit(await describe({ objectId: result.objectId }))
  } finally {
    session.send('Runtime.releaseObjectGroup', { objectGroup }).catch(() => {})
  }
}
