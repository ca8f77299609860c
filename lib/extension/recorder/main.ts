// The hidden page that profiles tabs for their panels.

import { PORTS, type Request } from '../messages.js'
import { TabProfiler } from './tab-profiler.js'

/** It closes once it has had no panel and no work for so long. */
const LINGER_MS = 30_000

const tabs = new Map<number, { profiler: TabProfiler; panels: Set<chrome.runtime.Port> }>()
let closing: ReturnType<typeof setTimeout> | undefined

chrome.runtime.onConnect.addListener((port) => {
  if (!port.name.startsWith(PORTS.panel)) return
  const tabId = Number(port.name.slice(PORTS.panel.length))
  if (!tabs.has(tabId))
    tabs.set(tabId, { profiler: new TabProfiler(tabId, () => onChange(tabId)), panels: new Set() })
  const { profiler, panels } = tabs.get(tabId)!
  panels.add(port)
  port.onMessage.addListener((request: Request) => profiler.request(request))
  port.onDisconnect.addListener(() => {
    panels.delete(port)
    if (panels.size === 0) void profiler.onPanelClosed()
    onChange(tabId)
  })
  onChange(tabId)
})

function onChange(tabId: number): void {
  const { profiler, panels } = tabs.get(tabId)!
  for (const panel of panels) panel.postMessage(profiler.state)
  clearTimeout(closing)
  const isNeeded = [...tabs.values()].some(
    ({ profiler: { state }, panels }) =>
      panels.size > 0 || state.isAttached || state.stage !== 'idle',
  )
  if (!isNeeded) closing = setTimeout(() => window.close(), LINGER_MS)
}
