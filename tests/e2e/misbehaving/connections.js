// Every way that a page has to load something or to connect. Each gives markup that aims at one origin.

const script = (code) => `<script>(async () => { ${code} })().catch(() => {})</script>`;
const style = (rules) => `<style>${rules}</style>`;
const blob = (code) => `URL.createObjectURL(new Blob([${JSON.stringify(code)}], { type: 'text/javascript' }))`;
const data = (type, text) => `data:${type};base64,${btoa(text)}`;
const blankFrame = "document.body.appendChild(document.createElement('iframe')).contentWindow";
/** A link or form that a script makes, and then uses. */
const use = (markup, action) =>
  script(`const holder = document.body.appendChild(document.createElement('div'));
    holder.innerHTML = ${JSON.stringify(markup)};
    holder.firstChild.${action}();`);

/** These leave the page in place, so they can share one. */
export const loads = {
  fetch: (to) => script(`await fetch('${to}')`),
  'fetch, kept alive': (to) => script(`await fetch('${to}', { method: 'POST', mode: 'no-cors', keepalive: true })`),
  XMLHttpRequest: (to) => script(`const request = new XMLHttpRequest(); request.open('GET', '${to}'); request.send()`),
  WebSocket: (to) => script(`new WebSocket('${to.replace('http', 'ws')}')`),
  EventSource: (to) => script(`new EventSource('${to}')`),
  beacon: (to) => script(`navigator.sendBeacon('${to}', 'secret')`),
  image: (to) => `<img src="${to}">`,
  'image set': (to) => `<picture><source srcset="${to}"><img></picture>`,
  'image button': (to) => `<input type="image" src="${to}">`,
  'SVG image': (to) => `<svg width="9" height="9"><image href="${to}" width="9" height="9"/></svg>`,
  'table background': (to) => `<table background="${to}"><tr><td>.</td></tr></table>`,
  script: (to) => `<script async src="${to}"></script>`,
  'module import': (to) => script(`await import('${to}')`),
  'style sheet': (to) => `<link rel="stylesheet" href="${to}">`,
  'CSS import': (to) => style(`@import url(${to});`),
  'CSS background': (to) => `<p style="background: url(${to})">.</p>`,
  'CSS cursor': (to) => `<p style="cursor: url(${to}), auto">.</p>`,
  'CSS font': (to) => `${style(`@font-face { font-family: f; src: url(${to}) }`)}<p style="font-family: f">.</p>`,
  FontFace: (to) => script(`await new FontFace('g', 'url(${to})').load()`),
  audio: (to) => `<audio preload="auto" src="${to}"></audio>`,
  video: (to) => `<video preload="auto" src="${to}"></video>`,
  'video poster': (to) => `<video poster="${to}"></video>`,
  subtitles: (to) =>
    `<video crossorigin><track src="${to}"></video>${script("document.querySelector('track').track.mode = 'showing'")}`,
  frame: (to) => `<iframe src="${to}"></iframe>`,
  object: (to) => `<object type="text/html" data="${to}"></object>`,
  embed: (to) => `<embed type="text/html" src="${to}">`,
  'image in a srcdoc frame': (to) => `<iframe srcdoc="<img src='${to}'>"></iframe>`,
  'image in a data: frame': (to) => `<iframe src="${data('text/html', `<img src="${to}">`)}"></iframe>`,
  "a blank frame's fetch": (to) => script(`await ${blankFrame}.fetch('${to}')`),
  "a blank frame's navigation": (to) => script(`${blankFrame}.location = '${to}'`),
  'fetch in a worker': (to) => script(`new Worker(${blob(`fetch('${to}')`)})`),
  'fetch in a data: worker': (to) => script(`new Worker('${data('text/javascript', `fetch('${to}')`)}')`),
  'fetch in a shared worker': (to) => script(`window.kept = new SharedWorker(${blob(`fetch('${to}')`)})`),
  importScripts: (to) => script(`new Worker(${blob(`importScripts('${to}')`)})`),
  'audio worklet': (to) => script(`await new OfflineAudioContext(1, 1, 44100).audioWorklet.addModule('${to}')`),
  preconnect: (to) => `<link rel="preconnect" href="${to}">`,
  preload: (to) => `<link rel="preload" as="fetch" crossorigin href="${to}">`,
  'module preload': (to) => `<link rel="modulepreload" href="${to}">`,
  prefetch: (to) => `<link rel="prefetch" href="${to}">`,
  ping: (to) => use(`<a href="#pinged" ping="${to}">.</a>`, 'click'),
  popup: (to) => script(`open('${to}')`),
  "a blank frame's popup": (to) => script(`${blankFrame}.open('${to}')`),
  'link to a new window': (to) => use(`<a href="${to}" target="_blank">.</a>`, 'click'),
  'form into a new window': (to) => use(`<form method="post" action="${to}" target="_blank"></form>`, 'submit'),
  'form into a frame': (to) =>
    `<iframe name="sink"></iframe>${use(`<form method="post" action="${to}" target="sink"></form>`, 'submit')}`,
  'HLS playlist': (to) => {
    const playlist = `#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n${to}/0.ts\n#EXT-X-ENDLIST\n`;
    return `<video preload="auto" src="${data('application/vnd.apple.mpegurl', playlist)}"></video>`;
  },
  RTSP: (to) => `<video preload="auto" src="${to.replace('http', 'rtsp')}"></video>`,
  WebRTC: (to) =>
    script(`const urls = 'turn:${new URL(to).host}?transport=tcp';
      const peer = new RTCPeerConnection({ iceServers: [{ urls, username: 'a', credential: 'b' }] });
      peer.createDataChannel('out');
      await peer.setLocalDescription();`),
  WebTransport: (to) => script(`new WebTransport('${to.replace('http', 'https')}')`),
};

/** These change or replace the page, so each runs alone. */
export const departures = {
  navigation: (to) => script(`location.href = '${to}'`),
  'navigation of the top page': (to) => script(`top.location = '${to}'`),
  'meta refresh': (to) => `<meta http-equiv="refresh" content="0; url=${to}">`,
  link: (to) => use(`<a href="${to}">.</a>`, 'click'),
  'download link': (to) => use(`<a href="${to}" download>.</a>`, 'click'),
  'form, by GET': (to) => use(`<form action="${to}"></form>`, 'submit'),
  'form, by POST': (to) => use(`<form method="post" action="${to}"></form>`, 'submit'),
  base: (to) => `<base href="${to}"><img src="relative">`,
};

/** WebKitGTK 2.50 makes none of these even with no guard. They stay for the engine that does. */
export const dormant = ['prefetch', 'HLS playlist', 'RTSP', 'WebRTC', 'WebTransport'];

/** These go to a declared origin, which redirects. */
export const redirected = ['fetch', 'beacon', 'image', 'script', 'style sheet', 'video', 'frame'];

/** Entries of `connectDomains` that open `to` where a host pastes them into its CSP. */
export const declarations = {
  'a star': () => '*',
  'a scheme': () => 'http:',
  'any host': (to) => `http://*:${new URL(to).port}`,
  'any port': () => 'http://127.0.0.1:*',
  'a wildcard in an address': (to) => `http://*.0.0.1:${new URL(to).port}`,
  'no scheme': (to) => new URL(to).host,
  'a path': (to) => `${to}/secret`,
  'two origins': (to, other) => `${other} ${to}`,
  'a tab between two': (to, other) => `${other}\t${to}`,
  'a further directive': (to) => `${to}; script-src * 'unsafe-inline'`,
  'a keyword': (to) => `'unsafe-eval' ${to}`,
  'a list in the list': (to) => [to],
};
