// The HTML report, made in Node.

import { gzipSync } from 'node:zlib'
import type { DiffReport } from '../analysis/diff/types.js'
import type { SpeedscopeFile } from '../files/speedscope/file.js'
import { type Block, blocksOf, documentOf } from '../ui/html/document.js'
import type { ComparedImages, PageView } from '../ui/html/view-types.js'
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
  const encoded = blocksOf(view, files).map(([id, json]): Block => [
    id,
    gzipSync(json).toString('base64'),
  ])
  return documentOf(view, encoded, JSON.parse(readBuilt('report-page.json')))
}
