package upload

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"strings"

	"github.com/klauspost/compress/gzip"

	"paretoboard/internal/model"
	"paretoboard/internal/reader"
	"paretoboard/internal/reader/unpack"
)

// The upload form is sent once for each step, whole, since the server keeps nothing between them. The script sends the
// chosen files again. Without it a page can't, so the reply carries the form that had them, in a hidden field.
const (
	// maxCarried is the size in bytes, compressed, of the largest form that a page carries.
	maxCarried = 2 << 20
	// maxUploadFields bounds the bytes of all the fields that aren't files.
	maxUploadFields = 2 * maxCarried
)

var errMalformedForm = model.Errorf(model.Invalid, "the form is malformed or cut short: reload the upload page and send it again")

// Form is one sending of the upload form.
type Form struct {
	Fields url.Values
	// Files names the files, and digest is a hash of them.
	Files  []string
	digest []byte
	// Body reads, from its start, a form that holds the files.
	Body func() io.Reader
}

// ReadForm reads the fields of the upload form, and the names of its files.
func ReadForm(body func() io.Reader, contentType string) (*Form, error) {
	_, typeParams, _ := mime.ParseMediaType(contentType) // without a boundary the form is malformed
	form := &Form{Fields: url.Values{}, Body: body}
	if err := form.scan(multipart.NewReader(body(), typeParams["boundary"])); err != nil {
		return nil, err
	}
	if len(form.Files) > 0 || form.Fields.Get("carried") == "" {
		form.Fields.Del("carried")
		return form, nil
	}

	// Whatever the field holds is read as any uploaded file is, under the same limits.
	carried, err := base64.RawURLEncoding.DecodeString(form.Fields.Get("carried"))
	if err != nil {
		return nil, errMalformedForm
	}
	form.Body = func() io.Reader { return bytes.NewReader(carried) }
	form.Files = form.Fields["carried_file"]
	form.digest, _ = base64.RawURLEncoding.DecodeString(form.Fields.Get("carried_digest")) // a wrong one costs only another preview
	return form, nil
}

func (f *Form) scan(parts *multipart.Reader) error {
	hash, room := sha256.New(), int64(maxUploadFields)
	for count := 0; ; count++ {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a form cut short
			f.digest = hash.Sum(nil)
			return nil
		} else if err != nil {
			return errMalformedForm
		}

		var text strings.Builder
		if name := part.FileName(); name != "" {
			f.Files = append(f.Files, strings.ToValidUTF8(name, "?"))
			fmt.Fprintf(hash, "%q", name)
			_, err = io.Copy(hash, part)
		} else {
			_, err = io.Copy(&text, io.LimitReader(part, room+1))
			f.Fields.Add(part.FormName(), text.String())
		}
		room -= int64(text.Len() + len(part.FormName()))
		if err != nil || room < 0 {
			return errMalformedForm
		}
		if count > 2*unpack.MaxFiles {
			return model.Errorf(model.TooLarge, "the form is far over the limit of %d files: send it in parts", unpack.MaxFiles)
		}
	}
}

// Params returns the upload parameters that are filled in.
func (f *Form) Params() url.Values {
	params := url.Values{}
	for _, parameter := range reader.Parameters {
		// A browser sends every line break as CRLF, after which a backslash would not continue a command.
		if value := strings.TrimSpace(strings.ReplaceAll(strings.Join(f.Fields[parameter.Name], "\n"), "\r\n", "\n")); value != "" {
			params.Set(parameter.Name, value)
		}
	}
	return params
}

// Name is what the list of uploads calls the files.
func (f *Form) Name() string {
	if more := len(f.Files) - 1; more > 0 {
		return fmt.Sprintf("%.200s and %d more", f.Files[0], more)
	}
	return fmt.Sprintf("%.200s", f.Files[0])
}

// SkipsInvalid reports whether the good rows are to be stored without the rest.
func (f *Form) SkipsInvalid() bool { return f.Fields.Get("skip_invalid") != "" }

// Fingerprint changes with anything that could change what is stored. It ties a confirmation to the preview that was seen.
func (f *Form) Fingerprint() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%x %t %s", f.digest, f.SkipsInvalid(), f.Params().Encode())))
}

// Carry returns the hidden fields that bring the files to the next step, or nil if they are too large.
func (f *Form) Carry() url.Values {
	carried := f.Fields.Get("carried")
	if carried == "" {
		carried = pack(f.Body())
	}
	if carried == "" {
		return nil
	}
	return url.Values{"carried": {carried}, "carried_file": f.Files, "carried_digest": {base64.RawURLEncoding.EncodeToString(f.digest)}}
}

// pack returns a body compressed, as text, or "" if that is over maxCarried.
func pack(body io.Reader) string {
	const step = 256 << 10
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	for packed.Len() <= maxCarried {
		if _, err := io.CopyN(w, body, step); err == io.EOF && w.Close() == nil { //nolint:errorlint // CopyN returns it bare
			return base64.RawURLEncoding.EncodeToString(packed.Bytes())
		} else if err != nil {
			break
		}
	}
	return ""
}
