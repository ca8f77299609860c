// The panel's line to the recorder.

import { useEffect, useRef, useState } from 'preact/hooks'
import { IDLE, PORTS, type Request, type TabState } from '../messages.js'

const RETRY_MS = 300

/** The state is null until the recorder has answered. */
export function useTab(tabId: number): [TabState | null, (request: Request) => void] {
  const [state, setState] = useState<TabState | null>(null)
  const port = useRef<chrome.runtime.Port | undefined>(undefined)
  useEffect(() => {
    async function connect(): Promise<void> {
      await startRecorder()
      port.current = chrome.runtime.connect({ name: PORTS.panel + tabId })
      port.current.onMessage.addListener(setState)
      port.current.onDisconnect.addListener(() => {
        port.current = undefined
        setState({ ...IDLE, problem: 'The recorder was stopped, perhaps for lack of memory.' })
        setTimeout(connect, RETRY_MS)
      })
    }
    void connect()
  }, [])
  return [state, (request) => port.current?.postMessage(request)]
}

async function startRecorder(): Promise<void> {
  // Two panels may open at once, and there can be only one.
  await navigator.locks.request('recorder', async () => {
    if (await chrome.offscreen.hasDocument()) return
    await chrome.offscreen.createDocument({
      url: 'recorder.html',
      reasons: ['BLOBS'],
      justification: 'Finishes and saves a recording after its panel is closed.',
    })
  })
}
