// What `compare` found of the picture: its verdict, and the frame that was compared.

import type { JSX } from 'preact'
import type { ComparisonView } from '../view-types.js'
import { Picture } from './parts.js'

const FIGURES = [
  ['base', 'Base', "The base's canvases"],
  ['head', 'Head', "The head's canvases"],
  ['difference', 'Difference, in red', 'Where they differ'],
] as const

export function PictureCheck({
  view,
}: {
  view: NonNullable<ComparisonView['picture']>
}): JSX.Element {
  const { headline, detail, seen, tone, images } = view
  return (
    <>
      <div class="verdict picture-verdict" data-tone={tone}>
        <h2>{headline}</h2>
        {[detail, ...seen].map((sentence) => (
          <p>{sentence}</p>
        ))}
      </div>
      {images && (
        <div class="compared-pictures">
          {FIGURES.map(
            ([name, caption, alt]) =>
              images[name] && (
                <figure class="page-picture">
                  <Picture image={images[name]} alt={alt} />
                  <figcaption>{caption}</figcaption>
                </figure>
              ),
          )}
        </div>
      )}
    </>
  )
}
