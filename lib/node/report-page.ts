// One HTML file that needs nothing else: the page's script and styles, its view, and the profiles.

import { createHash } from 'node:crypto'
import { gzipSync } from 'node:zlib'
import escapeHtml from 'escape-html'
import type { DiffReport } from '../analysis/diff/types.js'
import type { SpeedscopeFile } from '../files/speedscope/file.js'
import { LinePool } from '../ui/html/line-pool.js'
import type {
  ComparedImages,
  ComparisonView,
  FindingView,
  PageView,
  SummaryView,
} from '../ui/html/view-types.js'
import { comparisonPageView, profilePageView } from '../ui/html/views/page.js'
import { readBuilt } from './package-files.js'

export function reportPage(file: SpeedscopeFile): string {
  return pageOf(profilePageView(file), [file])
}

export function comparisonPage(
  report: DiffReport,
  base: SpeedscopeFile,
  head: SpeedscopeFile,
  images: ComparedImages | null = null,
): string {
  return pageOf(comparisonPageView(report, base, head, images), [base, head])
}

function pageOf(view: PageView, files: SpeedscopeFile[]): string {
  const script = readBuilt('report-page.js')
  const hash = createHash('sha256').update(script).digest('base64')
  const pool = new LinePool()
  const packed = (value: object) => pool.pack(JSON.stringify(value))
  const blocks = [
    dataBlock('view', packed(view)),
    ...files.map((file, index) => dataBlock(`profile-${index}`, packed(file))),
    dataBlock('lines', pool.lines()),
  ]
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'">
<title>${escapeHtml(view.title)} · webgl-profiler</title>
<link rel="icon" href="data:,">
<style>${readBuilt('report-page.css')}</style>
<div id="app">${preview(view)}</div>
${blocks.join('\n')}
<script>${script}</script>
</html>
`
}

function dataBlock(id: string, value: object): string {
  const base64 = gzipSync(JSON.stringify(value)).toString('base64')
  return `<script type="text/plain" id="${id}">${base64}</script>`
}

/** For a mail client's or a phone's preview, which runs no script. */
function preview({ comparison, profiles: [{ recordings }] }: PageView): string {
  const parts = comparison
    ? [previewPart(withPicture(comparison), [])]
    : recordings.map(({ context, summary, findings }) =>
        previewPart(summary, findings.items, context),
      )
  return `<main class="preview">${parts.join('\n')}
<p>The whole report needs a browser that runs scripts.</p></main>`
}

function withPicture({ summary, picture }: ComparisonView): SummaryView {
  const words = picture ? [`${picture.headline}. ${picture.detail}`, ...picture.seen] : []
  return { ...summary, sentences: [...summary.sentences, ...words] }
}

function previewPart(
  { headline, warnings, sentences }: SummaryView,
  findings: FindingView[],
  context: string | null = null,
): string {
  const paragraphs = [
    ...(context ? [context] : []),
    ...warnings,
    ...sentences,
    ...findings.map(({ amount, when, message }) => `${amount} ${when}: ${message}`),
  ]
  const body = paragraphs.map((text) => `<p>${escapeHtml(text)}</p>`).join('\n')
  return `<h1>${escapeHtml(headline)}</h1>\n${body}`
}
