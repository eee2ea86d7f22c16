package record

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

// xmlPart is an XML file of a workbook, read a token at a time.
type xmlPart struct {
	file    io.ReadCloser
	decoder *xml.Decoder
	depth   int
	// handed is the offset of the end of the last token. The decoder's own moves on within a token.
	handed int64
}

func damagedWorkbook(cause error) error {
	return &SyntaxError{Message: fmt.Sprintf("the workbook is damaged (%.200s): open it and save it again, or save it as CSV", CleanText(cause.Error()))}
}

func (w *Workbook) open(name string) (*xmlPart, error) {
	member, ok := w.parts[strings.ToLower(name)]
	if !ok {
		return nil, damagedWorkbook(fmt.Errorf("it has no %s", name))
	}
	// Each part is read once, so that the work is no more than the archive's size.
	delete(w.parts, strings.ToLower(name))
	file, err := member.Open()
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	part := &xmlPart{file: file}
	part.decoder = xml.NewDecoder(&lookaheadLimiter{source: file, limit: maxLineBytes, offset: func() int64 { return part.handed }})
	return part, nil
}

// eachElement calls visit at the start of each element of a part.
func (w *Workbook) eachElement(name string, visit func(*xmlPart, xml.StartElement) error) error {
	part, err := w.open(name)
	if err != nil {
		return err
	}
	defer part.file.Close()
	for {
		e, err := part.next(0)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := visit(part, e); err != nil {
			return err
		}
	}
}

// token returns io.EOF at the end of the element at a depth, or for 0 at the end of the file.
func (p *xmlPart) token(within int) (xml.Token, error) {
	token, err := p.decoder.RawToken()
	p.handed = p.decoder.InputOffset()
	switch {
	case errors.Is(err, io.EOF) && p.depth == 0:
		return nil, io.EOF
	case errors.Is(err, io.EOF):
		return nil, damagedWorkbook(errors.New("it is cut short"))
	case err != nil:
		return nil, damagedWorkbook(err)
	}
	switch token.(type) {
	case xml.StartElement:
		if p.depth++; p.depth > MaxDepth {
			return nil, &LimitError{Message: fmt.Sprintf("the workbook's XML is nested over the limit of %d deep: save it again", MaxDepth)}
		}
	case xml.EndElement:
		if p.depth--; p.depth < within {
			return nil, io.EOF
		}
	}
	return token, nil
}

// next returns the start of the next element within the one at a depth.
func (p *xmlPart) next(within int) (xml.StartElement, error) {
	for {
		token, err := p.token(within)
		if e, ok := token.(xml.StartElement); ok || err != nil {
			return e, err
		}
	}
}

// text reads to the end of a cell or a shared text, and returns its value without its formula or its phonetic guides.
func (p *xmlPart) text() (string, error) {
	var text strings.Builder
	inValue, inGuide := false, false
	for depth := p.depth; text.Len() <= maxLineBytes; {
		token, err := p.token(depth)
		if errors.Is(err, io.EOF) {
			return text.String(), nil
		} else if err != nil {
			return "", err
		}
		switch token := token.(type) {
		case xml.StartElement:
			inValue, inGuide = token.Name.Local == "v" || token.Name.Local == "t", inGuide || token.Name.Local == "rPh"
		case xml.EndElement:
			inValue, inGuide = false, inGuide && token.Name.Local != "rPh"
		case xml.CharData:
			if inValue && !inGuide {
				text.Write(token)
			}
		}
	}
	return "", damagedWorkbook(errors.New("a cell is too long"))
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
