// The service worker: opens a tab's panel, and uses the debugger for the recorder. It keeps nothing,
// as Chrome may stop it at any moment.

import { type DebuggerCall, type DebuggerMessage, PORTS } from './messages.js'

const PROTOCOL_VERSION = '1.3'

let recorder: chrome.runtime.Port | undefined
const tell = (message: DebuggerMessage) => recorder?.postMessage(message)

chrome.action.onClicked.addListener(({ id: tabId }) => {
  // Neither is awaited, as a panel opens only within the click.
  void chrome.sidePanel.setOptions({ tabId, path: `panel.html?tab=${tabId}`, enabled: true })
  void chrome.sidePanel.open({ tabId: tabId! })
})

chrome.runtime.onConnect.addListener((port) => {
  if (port.name !== PORTS.debugger) return
  recorder = port
  port.onDisconnect.addListener(() => recorder === port && (recorder = undefined))
  port.onMessage.addListener(({ id, ...call }: DebuggerCall & { id: number }) =>
    make(call).then(
      (result) => tell({ id, result }),
      (error: Error) => tell({ id, error: error.message }),
    ),
  )
})

chrome.debugger.onEvent.addListener((target, event, params) => tell({ target, event, params }))
chrome.debugger.onDetach.addListener((target, detachReason) => tell({ target, detachReason }))

function make(call: DebuggerCall): Promise<unknown> {
  if (call.type === 'send')
    return chrome.debugger.sendCommand(call.target, call.method, call.params)
  return call.type === 'attach'
    ? chrome.debugger.attach(call.target, PROTOCOL_VERSION)
    : chrome.debugger.detach(call.target)
}
