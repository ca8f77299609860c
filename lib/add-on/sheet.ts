// Shows a report over the whole page. A new tab would be blocked, so long after the tap.

import type { SpeedscopeFile } from '../files/speedscope/file.js'
import { download } from '../ui/html/download.js'
import { reportBlob, reportFileName } from '../ui/html/in-browser.js'
import { profilePageView } from '../ui/html/views/page.js'
import { button, html } from '../ui/overlay/dom.js'

const FORBIDDEN =
  "If the report doesn't appear, this page's Content-Security-Policy forbids showing it here. Use Save HTML."
const STYLES = {
  notice: 'margin:16px;color:#e7eaf2;font:15px system-ui,sans-serif',
  dialog:
    'width:100%;height:100%;max-width:none;max-height:none;margin:0;padding:0;border:0;display:flex;flex-direction:column;background:#14171f',
  bar: 'display:flex;justify-content:space-between;padding:6px',
  button:
    'height:40px;padding:0 16px;border:0;border-radius:6px;background:#2a3040;color:#e7eaf2;font:15px system-ui,sans-serif;cursor:pointer',
  frame: 'flex:1;width:100%;border:0;visibility:hidden',
}

/** It opens at `section`, if the report has that. */
export async function showSheet(file: SpeedscopeFile, section: string = ''): Promise<void> {
  const view = profilePageView(file)
  const blob = await reportBlob(view, file)
  const src = URL.createObjectURL(blob)
  const control = (label: string, action: () => void) =>
    styled(button(action, label), STYLES.button)
  const bar = html(
    'div',
    {},
    control('Back to the page', () => dialog.close()),
    control('Save HTML', () => download(blob, reportFileName(view))),
  )
  const frame = styled(
    html('iframe', { src: `${src}#${section}`, title: 'The report' }),
    STYLES.frame,
  )
  const notice = styled(html('p', {}, FORBIDDEN), STYLES.notice)
  frame.onload = () => {
    const inside = frame.contentDocument
    const hasRun = inside?.getElementById('app') && !inside.getElementById('ending')?.textContent
    if (!hasRun) return
    notice.remove()
    frame.style.visibility = ''
  }
  const dialog = styled(html('dialog', {}, styled(bar, STYLES.bar), notice, frame), STYLES.dialog)
  const host = html('webgl-profiler-report' as 'div')
  host.attachShadow({ mode: 'open' }).append(dialog)
  for (const type of ['pointerdown', 'mousedown', 'touchstart', 'click', 'keydown'])
    host.addEventListener(type, (event) => event.stopPropagation())
  dialog.onclose = () => (host.remove(), URL.revokeObjectURL(src))
  document.documentElement.append(host)
  dialog.showModal()
}

/** Through the object model, which a Content-Security-Policy allows. */
function styled<Element extends HTMLElement>(element: Element, styles: string): Element {
  element.style.cssText = styles
  return element
}
