/** Inside a shadow root, `!important` wins even over the page's own `!important`. */
export const STYLES = `
:host{all:initial!important;display:contents!important;direction:ltr!important}
:host::before,:host::after,[hidden]{display:none!important}
*{box-sizing:border-box}
section{position:fixed;z-index:2147483647;margin:8px;max-width:calc(100% - 16px);max-height:calc(100% - 16px);overflow:auto;border-radius:8px;background:#14171f;color:#e3e7ef;color-scheme:dark;font:12px/20px system-ui,sans-serif;font-variant-numeric:tabular-nums;border:1px solid #2a3040}
.body{width:320px;max-width:100%;padding:0 10px 8px}
p{display:flex;gap:6px;margin:0}
small{margin-left:auto;font:inherit;color:#9aa3b5}
button{flex:auto;padding:4px 8px;border:0;border-radius:5px;background:#2a3040;color:inherit;font:inherit;cursor:pointer}
:disabled{opacity:.4}
[aria-expanded]{display:flex;gap:10px;width:100%;padding:6px 10px;background:none;outline-offset:-2px}
[aria-expanded]::after{content:'+';color:#9aa3b5}
[aria-expanded=true]::after{content:'−'}
.warning,.suspect{color:#ffd166}
.warning{margin-bottom:6px;padding:4px 8px;border-radius:5px;background:#2a3040}
b+b{color:#e3e7ef}
canvas{display:block;width:100%;height:40px;margin-bottom:6px;background:#0b0d12;image-rendering:pixelated;cursor:pointer}
input{display:block;width:100%;margin:8px 0 0;accent-color:#5fd4b0}
ul{margin:6px 0 0;padding:2px 4px;border-radius:5px;background:#2a3040;color:#ffd166}
li{display:flex}
[role=table]{max-height:min(340px,42vh);overflow-anchor:none;margin-top:6px;overflow:auto}
[role=row]{display:flex;contain:strict;height:20px;padding:0 4px;border-bottom:1px solid #14171f;background:linear-gradient(#5fd4b038,#5fd4b038) 0/0 no-repeat}
[role=table]>:first-child{position:sticky;top:0;z-index:1;background:#14171f;color:#9aa3b5}
span{flex:1;overflow:hidden;text-overflow:ellipsis;white-space:nowrap}
span+span{flex:0 0 56px;text-align:right}
span:last-child{color:#9aa3b5}`
