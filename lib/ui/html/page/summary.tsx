// The verdict, beside a picture of the page.

import type { ComponentChildren, JSX } from 'preact'
import type { SummaryView } from '../view-types.js'

interface Props {
  view: SummaryView
  /** The pictures. */
  children: ComponentChildren
}

export function Summary({ view, children }: Props): JSX.Element {
  const { warnings, headline, tone, sentences, figures } = view
  return (
    <section id="summary">
      {warnings.map((warning) => (
        <p class="warning" role="alert">
          {warning}
        </p>
      ))}
      <div class="hero">
        <div class="verdict" data-tone={tone}>
          <h1>{headline}</h1>
          {sentences.map((sentence) => (
            <p>{sentence}</p>
          ))}
          {figures.length > 0 && (
            <dl class="figures">
              {figures.map(({ label, value, hint, tone }) => (
                <div data-tone={tone}>
                  <dt>{label}</dt>
                  <dd>
                    <b>{value}</b>
                    <small>{hint}</small>
                  </dd>
                </div>
              ))}
            </dl>
          )}
        </div>
        {children}
      </div>
    </section>
  )
}
