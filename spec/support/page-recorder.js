/* global worker */
import { basename, dirname, resolve } from 'node:path'
import { toFile } from '../../lib/session/to-file.js'
import { formatReport } from '../../lib/ui/text/report-text.js'
import { useBrowser } from './browser.js'
import { recordTab } from './record-tab.js'
import { useRecorder } from './record.js'

/** As `useRecorder`, for tests of what is recorded rather than of the command. */
export function usePageRecorder() {
  const folder = useRecorder()
  const session = useBrowser()
  /** `page` is a file, perhaps with a query. The profile is saved as out.json. */
  async function record(page, options) {
    const path = resolve(folder.root, page)
    const site = await worker.serveFolder(dirname(path), {}, { isIsolated: true })
    const tab = await session.open()
    const result = await recordTab(tab, `${site.origin}/${basename(path)}`, options).finally(
      site.close,
    )
    await tab.close()
    folder.write('out.json', toFile({ runs: [result.contexts] }, 'page'))
    return { ...result, text: formatReport(result.report) }
  }
  return { ...folder, record }
}
