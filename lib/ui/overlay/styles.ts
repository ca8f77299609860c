/**
 * Inside a shadow root, `!important` wins even over the page's own `!important`. Only the outer boxes
 * contain scrolling: on a clipped cell, that would keep the wheel and the finger from its table.
 */
export const STYLES = `
:host{all:initial!important;display:contents!important;direction:ltr!important}
:host::before,:host::after,[hidden]{display:none!important}
*{box-sizing:border-box;scrollbar-width:thin}
section,.body{overscroll-behavior:contain}
section{--zoom:1;position:fixed;z-index:2147483647;display:flex;flex-direction:column;margin:8px;max-width:calc((100% - 16px)/var(--zoom));max-height:calc((100% - 16px)/var(--zoom));transform:scale(var(--zoom));transform-origin:var(--x) var(--y);overflow:hidden;border-radius:8px;background:#14171f;color:#e3e7ef;color-scheme:dark;font:12px/20px system-ui,sans-serif;font-variant-numeric:tabular-nums;border:1px solid #2a3040;touch-action:manipulation;-webkit-text-size-adjust:100%}
.top{top:env(safe-area-inset-top,0);--y:top}
.bottom{bottom:env(safe-area-inset-bottom,0);--y:bottom}
.left{left:env(safe-area-inset-left,0);--x:left}
.right{right:env(safe-area-inset-right,0);--x:right}
.body{display:flex;flex-direction:column;gap:6px;width:320px;max-width:100%;padding:0 10px 8px;overflow:auto}
.body>*{flex:none}
.bottom,.bottom .body{flex-direction:column-reverse}
.bottom .body{padding:8px 10px 0}
p{display:flex;gap:6px;margin:0}
b,small,button{white-space:nowrap}
small{margin-left:auto;font:inherit;color:#9aa3b5}
button,select{height:28px;min-width:0;padding:0 6px;border:0;border-radius:5px;background:#2a3040;color:inherit;font:inherit;cursor:pointer}
.buttons{align-items:center}
.buttons>*{flex:0 0 calc((100% - 12px)/3)}
.buttons>:first-child{flex:1}
:disabled,[aria-disabled=true]{opacity:.4;cursor:default}
[aria-expanded]{flex:none;display:flex;align-items:center;gap:10px;height:32px;padding:0 10px;background:none;outline-offset:-2px}
[aria-expanded=true]{contain:inline-size;width:100%}
[aria-expanded] b{overflow:hidden;text-overflow:ellipsis}
[aria-expanded]::after{content:'+';color:#9aa3b5}
[aria-expanded=true]::after{content:'−'}
.warning,.suspect,ul,summary b,.top-scope b:first-child{color:#ffd166}
.warning,.note,.top-scope,ul,details{margin:0;padding:2px 6px;border-radius:5px;background:#1f2430;overflow-wrap:anywhere}
.counts,.findings>p,details p{color:#9aa3b5}
.counts{display:block;overflow:hidden;text-overflow:ellipsis;white-space:nowrap}
b+b{color:#e3e7ef}
canvas{display:block;width:100%;height:40px;margin-bottom:2px;background:#0b0d12;image-rendering:pixelated;cursor:pointer}
input{min-width:0;margin:0;accent-color:#5fd4b0}
.controls{display:grid;gap:6px}
.controls select{width:100%;text-overflow:ellipsis}
.controls .buttons{line-height:14px}
.controls .buttons small{display:block;white-space:normal;font-size:11px}
.findings>div{max-height:min(170px,26vh);overflow:auto}
details{margin-top:3px;padding-block:4px;line-height:16px}
summary{display:flex;gap:8px;cursor:pointer}
summary::-webkit-details-marker{display:none}
summary b{flex:0 0 56px;text-align:right}
details:not([open]) span{display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:2;overflow:hidden}
details>:not(summary){margin-top:4px}
li{display:flex}
.body>.scopes{flex:0 1 auto;display:flex;flex-direction:column;min-height:min(100px,20vh)}
.top-scope{margin-bottom:4px;line-height:18px}
.top-scope small{flex:1;overflow:hidden;text-overflow:ellipsis}
[role=table]{position:relative;max-height:min(340px,42vh);overflow-anchor:none;overflow:auto}
[role=row]{--bar:#5fd4b038;display:flex;contain:strict;height:20px;padding:0 4px;border-bottom:1px solid #14171f;background:linear-gradient(var(--bar),var(--bar)) 0/0 no-repeat}
[data-clock=cpu] [role=row]{--bar:#7fb2ff38}
[role=table]>:first-child{position:sticky;top:0;z-index:1;background:#14171f;color:#9aa3b5}
[role=row]>*,li>*,.name{flex:1;min-width:0;overflow:hidden;white-space:pre}
[role=row]>*+*,li>*+*{flex:0 0 54px;text-align:right}
[data-clock=gpu] [role=cell]:last-child,[data-clock=cpu] [role=cell]:nth-child(2){color:#9aa3b5}
.name{display:flex}
i{font:inherit;overflow:hidden;text-overflow:ellipsis}
i+i{flex:none;display:flex;justify-content:end;max-width:85%}
@media (pointer:coarse){button,select,input,[aria-expanded]{height:40px}canvas{height:32px}[role=table]{max-height:min(340px,26vh)}}
@media (max-height:500px){canvas{height:20px}}`
