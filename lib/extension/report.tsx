// Shows a saved profile, with the page that `--html` writes.

import { render } from 'preact'
import { download } from '../ui/html/download.js'
import { reportBlob, reportFileName } from '../ui/html/in-browser.js'
import { App } from '../ui/html/page/app.js'
import '../ui/html/page/styles/index.css'
import { profilePageView } from '../ui/html/views/page.js'
import { readReport } from './saved-reports.js'

async function show(): Promise<void> {
  const saved = await readReport(Number(new URLSearchParams(location.search).get('id')))
  if (!saved) throw new Error('This report is no longer kept.')
  const file = JSON.parse(await saved.text())
  const view = profilePageView(file)
  document.title = `${view.title} · webgl-profiler`
  render(
    <App
      view={view}
      saveProfile={async (_, fileName) =>
        download(new Blob([saved], { type: 'application/json' }), fileName)
      }
      saveHtml={async () => download(await reportBlob(view, file), reportFileName(view))}
    />,
    document.body,
  )
}

show().catch(({ message }: Error) =>
  render(
    <main>
      <h1>{message}</h1>
    </main>,
    document.body,
  ),
)
