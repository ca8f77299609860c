// A report's first lines, with what went wrong and the bottleneck, and those that say how it was measured.

import type { Report } from '../../analysis/report-types.js'
import { methodEntries, workEntries, errorLines } from '../../views/report-summary.js'
import { printable } from '../../views/terminal-text.js'
import { bottleneckView, timerDoubts, distortionLines } from '../../views/bottleneck.js'

const LABEL_CELLS = 10

/** `highlight` is given each warning's line. */
export function summaryLines(
  report: Report,
  highlight: (line: string) => string = (line) => line,
): string[] {
  const bottleneck = bottleneckView(report)
  return [
    printable(report.name || '(unnamed profile)'),
    ...errorLines(report).flatMap((lines) => labelled('ERROR', lines)),
    ...timerDoubts(report).flatMap(({ text }) => labelled('WARNING', [text]).map(highlight)),
    ...(bottleneck
      ? labelled('Verdict', [
          `${bottleneck.headline}: ${bottleneck.figures}`,
          ...bottleneck.remarks,
        ])
      : []),
    ...labelled('Rough', report.undisturbed ? distortionLines(report) : []),
  ]
}

export function methodLines(report: Report): string[] {
  return [
    ...[...methodEntries(report), ...workEntries(report)].flatMap(([label, text]) =>
      labelled(label, [text]),
    ),
    ...labelled('Check', report.undisturbed ? [] : distortionLines(report)),
  ]
}

/** Only the first line has the label. */
function labelled(label: string, lines: string[]): string[] {
  return lines.map((line, index) =>
    printable((index === 0 ? label : '').padEnd(LABEL_CELLS) + line),
  )
}
