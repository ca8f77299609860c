// The report page's entry. It runs from disk, and reads only what is in its own file.

import { render } from 'preact'
import { App } from './app.js'
import { readView, saveProfile } from './stored-data.js'
import './styles/index.css'

const root = document.getElementById('app')!
const ending = document.getElementById('ending')!
ending.textContent = ''
readView().then(
  (view) => {
    root.replaceChildren()
    ending.remove()
    render(<App {...{ view, saveProfile }} />, root)
  },
  (error: Error) => {
    ending.textContent = `The rest can't be read. The file may be damaged, or this browser too old: ${error.message}`
  },
)
