package inspect

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"sync"
)

//go:embed page
var pageFiles embed.FS

// page joins the files into one document, which works at any URL, and gives a
// policy that lets nothing else run or load.
var page = sync.OnceValues(func() (document, policy string) {
	style, script := joinFiles("page/*.css"), joinFiles("page/*.js")+"start();\n"
	document = strings.NewReplacer("<style></style>", "<style>"+style+"</style>",
		"<script></script>", `<script type="module">`+script+"</script>").Replace(joinFiles("page/index.html"))
	return document, "default-src 'none'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
		"require-trusted-types-for 'script'; style-src " + hashSource(style) + "; script-src " + hashSource(script)
})

func joinFiles(pattern string) string {
	var joined strings.Builder
	names, _ := fs.Glob(pageFiles, pattern) // embedded files can't fail
	for _, name := range names {
		data, _ := pageFiles.ReadFile(name)
		joined.Write(data)
	}
	return strings.ReplaceAll(joined.String(), "\r\n", "\n") // as a browser does before it hashes
}

func hashSource(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func servePage(w http.ResponseWriter) {
	document, policy := page()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", policy)
	io.WriteString(w, document)
}
