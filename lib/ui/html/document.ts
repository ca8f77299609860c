// One HTML file that needs nothing else: the page's script and styles, its view, and the profiles.

import escapeHtml from 'escape-html'
import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import { LinePool } from './line-pool.js'
import type { ComparisonView, FindingView, PageView, SummaryView } from './view-types.js'

/** What the build makes of `page/`. */
export interface BuiltPage {
  script: string
  /** SHA-256, in base64. */
  scriptHash: string
  styles: string
}

export type Block = [id: string, text: string]

/** Each is JSON, to be gzipped and put in base64. */
export function blocksOf(view: PageView, files: SpeedscopeFile[]): Block[] {
  const pool = new LinePool()
  const packed = (value: object) => JSON.stringify(pool.pack(JSON.stringify(value)))
  return [
    ['view', packed(view)],
    ...files.map((file, index): Block => [`profile-${index}`, packed(file)]),
    ['lines', JSON.stringify(pool.lines())],
  ]
}

export function documentOf(view: PageView, encoded: Block[], built: BuiltPage): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${built.scriptHash}'">
<title>${escapeHtml(view.title)} · webgl-profiler</title>
<link rel="icon" href="data:,">
<style>${built.styles}</style>
<div id="app">${preview(view)}</div>
${encoded.map(([id, base64]) => `<script type="text/plain" id="${id}">${base64}</script>`).join('\n')}
<script type="module">${built.script}</script>
<p id="ending">The whole report needs a browser that runs scripts.</p>
<style>.cut-off{display:none}</style>
</html>
`
}

/** For a mail client's or a phone's preview, which runs no script. */
function preview({ comparison, profiles: [{ recordings }] }: PageView): string {
  const parts = comparison
    ? [previewPart(withPicture(comparison), [])]
    : recordings.map(({ context, summary, findings }) =>
        previewPart(summary, findings.items, context),
      )
  return `<main class="preview">${parts.join('\n')}
<p class="cut-off">This file is cut off, so the rest of the report is missing. Copy or download it again.</p></main>`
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
