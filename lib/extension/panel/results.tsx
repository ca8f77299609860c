// The gist of the latest report, and the list of those that are kept.

import type { ComponentChildren, JSX } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { Kind } from '../../ui/html/page/parts.js'
import type { FindingView } from '../../ui/html/view-types.js'
import type { TabState } from '../messages.js'
import { deleteReport, listReports } from '../saved-reports.js'

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'short', timeStyle: 'short' })

const addressOf = (id: number) => `report.html?id=${id}`

export function Result({
  result,
  isBrief,
}: {
  result: NonNullable<TabState['result']>
  isBrief: boolean
}): JSX.Element {
  const { summary, findings, reportId } = result
  return (
    <section class="card gist" data-tone={summary.tone}>
      <h1>{summary.headline}</h1>
      {summary.sentences.map((sentence) => (
        <p>{sentence}</p>
      ))}
      {summary.warnings.map((warning) => (
        <small>{warning}</small>
      ))}
      <a class="main" href={addressOf(reportId)} target="_blank">
        Open the report
      </a>
      {!isBrief && findings.map((finding) => <Item finding={finding} />)}
    </section>
  )
}

export function Item({
  finding,
  children,
}: {
  finding: FindingView
  children?: ComponentChildren
}): JSX.Element {
  const { kind, amount, when, message, advice, places } = finding
  return (
    <div class="item">
      <p class="head">
        <b>{amount}</b>
        <small>{amount && when}</small>
        <Kind kind={kind} />
      </p>
      <p>{message}</p>
      <small>{advice}</small>
      {places[0] && <code>{places[0]}</code>}
      {children}
    </div>
  )
}

export function Recent(): JSX.Element | null {
  const [reports, setReports] = useState(listReports)
  const refresh = () => setReports(listReports())
  useEffect(() => {
    addEventListener('storage', refresh)
    return () => removeEventListener('storage', refresh)
  }, [])
  if (reports.length === 0) return null
  return (
    <section>
      <h2>Recent reports</h2>
      <ol class="card rows recent">
        {reports.map(({ id, title }) => (
          <li key={id}>
            <div class="row">
              <a href={addressOf(id)} target="_blank" title={title}>
                {title.replace(/^https?:\/\//, '')}
              </a>
              <small>{WHEN.format(id)}</small>
              <button
                aria-label="Delete"
                title="Delete"
                onClick={() => deleteReport(id).finally(refresh)}
              >
                ×
              </button>
            </div>
          </li>
        ))}
      </ol>
    </section>
  )
}
