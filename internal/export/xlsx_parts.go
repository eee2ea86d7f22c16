package export

import (
	"encoding/xml"
	"fmt"
	"strings"
)

// The parts of a workbook around its cells, as ECMA-376 defines them.

const (
	sheetNamespace    = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	relationNamespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	partType          = "application/vnd.openxmlformats-officedocument.spreadsheetml."

	relationsStart = xml.Header + `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	// sheetStart freezes the header, and goes on to the widths of the columns.
	sheetStart = xml.Header + `<worksheet xmlns="` + sheetNamespace + `"><sheetViews><sheetView workbookViewId="0">` +
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>`
)

// The attributes that pick an entry of cellXfs in stylesPart.
const (
	styleHeader = ` s="1"`
	styleDate   = ` s="2"`
	// styleQuoted keeps text that looks like a formula from becoming one when someone edits its cell.
	styleQuoted = ` s="3"`
)

const stylesPart = xml.Header + `<styleSheet xmlns="` + sheetNamespace + `">
<numFmts count="1"><numFmt numFmtId="164" formatCode="yyyy\-mm\-dd\ hh:mm:ss"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="4">
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1" quotePrefix="1"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" quotePrefix="1"/>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`

// sheetPart is the path of a sheet under xl/. Sheets count from 1.
func sheetPart(sheet int) string { return fmt.Sprintf("worksheets/sheet%d.xml", sheet) }

// sheetName is Results for the first sheet, which is the one that an upload reads.
func sheetName(sheet int) string {
	if sheet == 1 {
		return "Results"
	}
	return fmt.Sprintf("Results %d", sheet)
}

type workbookPart struct{ name, xml string }

// workbookParts are those that make a workbook of sheets with these numbers of rows.
func workbookParts(rows []int, lastColumn string) []workbookPart {
	var types, relations, sheets, filters strings.Builder
	for i, count := range rows {
		sheet := i + 1
		fmt.Fprintf(&types, `<Override PartName="/xl/%s" ContentType="%sworksheet+xml"/>`, sheetPart(sheet), partType)
		fmt.Fprintf(&relations, `<Relationship Id="rId%d" Type="%s/worksheet" Target="%s"/>`, sheet, relationNamespace, sheetPart(sheet))
		fmt.Fprintf(&sheets, `<sheet name="%s" sheetId="%d" r:id="rId%[2]d"/>`, sheetName(sheet), sheet)
		fmt.Fprintf(&filters, `<definedName name="_xlnm._FilterDatabase" localSheetId="%d" hidden="1">'%s'!$A$1:$%s$%d</definedName>`,
			i, sheetName(sheet), lastColumn, count)
	}
	return []workbookPart{
		{"[Content_Types].xml", xml.Header + `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Default Extension="xml" ContentType="application/xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + partType + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + partType + `styles+xml"/>` + types.String() + `</Types>`},
		{"_rels/.rels", relationsStart +
			`<Relationship Id="rId1" Type="` + relationNamespace + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", xml.Header + `<workbook xmlns="` + sheetNamespace + `" xmlns:r="` + relationNamespace + `">` +
			`<bookViews><workbookView/></bookViews><sheets>` + sheets.String() + `</sheets>` +
			`<definedNames>` + filters.String() + `</definedNames></workbook>`},
		{"xl/_rels/workbook.xml.rels", relationsStart + relations.String() +
			`<Relationship Id="rId0" Type="` + relationNamespace + `/styles" Target="styles.xml"/></Relationships>`},
		{"xl/styles.xml", stylesPart},
	}
}
