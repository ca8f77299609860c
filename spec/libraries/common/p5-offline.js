// As it loads, p5 fetches its messages from a CDN unless it finds them stored.
import { version } from '../../../node_modules/p5/package.json'

localStorage.setItem(`${navigator.language}-${version}`, '{}')
