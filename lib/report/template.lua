-- The frame of a report. Its policy tells the browser to fetch nothing and run nothing.
return [[
<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
    content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{title}}</title>
<style>
body { max-width: 48rem; margin: 3rem auto; padding: 0 1.25rem; color: #1f2328; background: #fff;
    font: 1.0625rem/1.55 Charter, "Bitstream Charter", Cambria, Georgia, serif; }
h1, h2, h3, h4, table, footer { font-family: system-ui, "Helvetica Neue", Arial, sans-serif; }
h1, h2, h3, h4 { line-height: 1.2; margin: 1.8em 0 0.6em; break-after: avoid; }
h1 { font-size: 2rem; margin-top: 0; }
h2 { font-size: 1.35rem; padding-bottom: 0.25em; border-bottom: 1px solid #d8dee4; }
* + h1 { margin-top: 1.5em; }
a[href] { color: #0a58a8; }
blockquote { margin: 1em 0; padding-left: 1em; border-left: 3px solid #d8dee4; color: #57606a; }
table { margin: 1em 0; border-collapse: collapse; font-size: 0.9rem; }
th, td { padding: 0.3em 0.8em; border-bottom: 1px solid #d8dee4; text-align: left; }
pre, code { font-family: ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; }
:not(pre) > code { padding: 0.1em 0.25em; border-radius: 3px; background: #f3f5f7;
    font-size: 0.82em; }
pre { margin: 0.9rem 0; padding: 0.6rem 0.9rem; border-left: 3px solid #d8dee4; overflow-x: auto;
    font-size: 0.8125rem; line-height: 1.45; tab-size: 4; }
pre.code { border-color: #0a58a8; background: #f3f5f7; }
pre.warning { border-color: #c98a00; background: #fff8e5; }
pre.error { border-color: #c0272d; background: #fdeeee; }
pre.error::after { content: "\A The script stopped here."; font-style: italic; }
pre.code, pre.warning, pre.error { white-space: pre-wrap; overflow-wrap: anywhere; }
pre + pre.output, pre + pre.warning, pre + pre.error { margin-top: -0.9rem; }
.keyword { color: #8a2a9e; font-weight: 600; }
.call { color: #0a58a8; }
.string { color: #1a7034; }
.constant { color: #a8480a; }
.comment { color: #626b75; font-style: italic; }
figure { margin: 1.2rem 0; text-align: center; break-inside: avoid; }
figure svg { max-width: 100%; height: auto; }
footer { margin-top: 3rem; color: #626b75; font-size: 0.8rem; }
@media print {
    body { max-width: none; margin: 0; padding: 0; font-size: 10.5pt; }
    pre { font-size: 8.5pt; white-space: pre-wrap; overflow-wrap: anywhere; break-inside: avoid; }
}
</style>
</head>
<body>
<main>
{{body}}</main>
<footer>Made from {{script}} by Tenfold {{version}}</footer>
</body>
</html>
]]
