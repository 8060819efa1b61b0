#include "export/pptx_shapes.h"

#include <numeric>

#include "base/text.h"
#include "export/shapes.h"
#include "lesson/typesetting.h"

namespace warpscope {
namespace {

using Kind = Paragraph::Kind;

constexpr double units_per_point = 12'700;

std::string fill_of(Colour colour) {
  return fmt::format(R"(<a:solidFill><a:srgbClr val="{:02X}{:02X}{:02X}"/></a:solidFill>)",
                     colour.r, colour.g, colour.b);
}

Align align_of(const Paragraph& paragraph, const Pen& pen) {
  if (paragraph.kind == Kind::code) return Align::left;
  return paragraph.kind == Kind::formula ? Align::centre : pen.align;
}

/// Returns a paragraph's bullet. PowerPoint numbers a list automatically, so every item states the
/// number of the list's first item.
std::string bullet_of(const Prose& prose, size_t index) {
  const Paragraph& item = prose[index];
  const auto number_of = [](const Paragraph& one) {
    return parse_number<int>(one.marker.substr(0, one.marker.find('.')));
  };
  if (item.marker.empty()) return "<a:buNone/>";
  if (!number_of(item)) return R"(<a:buFont typeface="Arial"/><a:buChar char="•"/>)";
  int first = *number_of(item);
  for (; index > 0 && prose[index - 1].depth >= item.depth; --index) {
    if (prose[index - 1].depth > item.depth) continue;
    if (number_of(prose[index - 1]) != first - 1) break;
    --first;
  }
  return fmt::format(R"(<a:buAutoNum type="arabicPeriod" startAt="{}"/>)",
                     std::clamp(first, 1, 32767));
}

}  // namespace

std::string PptxShapes::position(const Rect& place) const {
  const Rect rect = placement_.of(place);
  return fmt::format(R"(<a:off x="{}" y="{}"/><a:ext cx="{}" cy="{}"/>)", std::llround(rect.x),
                     std::llround(rect.y), std::llround(rect.w), std::llround(rect.h));
}

std::string PptxShapes::names(std::string_view name, const std::string& description) {
  return fmt::format(R"(<p:cNvPr id="{}" name="{}" descr="{}"/>)", ++last_id_, name,
                     replace_all(xml_escaped(description), "\"", "&quot;"));
}

std::string PptxShapes::run(const Span& span, std::string_view text, const Pen& pen) const {
  const bool is_code = span.font == Font::mono;
  const Colour usual = is_code && pen.font != Font::mono ? theme_.keyword : theme_.ink;
  return fmt::format(
      R"(<a:r><a:rPr sz="{}" b="{:d}" i="{:d}" baseline="{}">{}{}</a:rPr><a:t>{}</a:t></a:r>)",
      std::max(std::lround(100 * pen.size * placement_.scale() / units_per_point), 100L),
      span.font == Font::bold, span.font == Font::italic, std::lround(80'000 * span.rise),
      fill_of(pen.colour.a > 0 ? pen.colour : usual),
      is_code ? R"(<a:latin typeface="Courier New"/>)" : "", xml_escaped(text));
}

std::string PptxShapes::paragraphs(const Prose& prose, const Pen& pen) const {
  constexpr std::array alignments{"l", "ctr", "r"};
  const double em = pen.size * placement_.scale();
  std::string out;
  for (size_t index = 0; index < prose.size(); ++index) {
    const Paragraph& paragraph = prose[index];
    const Pen own = paragraph.kind == Kind::code ? Pen{code_scale * pen.size, Font::mono} : pen;
    const int depth = std::min(paragraph.depth, 9);
    out += fmt::format(
        R"(<a:p><a:pPr marL="{}" indent="{}" lvl="{}" algn="{}"><a:spcBef><a:spcPts val="{}"/></a:spcBef>{}</a:pPr>)",
        std::lround(list_indent * em * depth),
        paragraph.marker.empty() ? 0 : -std::lround(1.2 * em), std::max(depth - 1, 0),
        alignments[static_cast<size_t>(align_of(paragraph, pen))],
        index == 0 ? 0 : std::lround(100 * paragraph_gap * em / units_per_point),
        bullet_of(prose, index));
    for (const Span& span : paragraph.spans) {
      std::vector<std::string> lines;
      for (const std::string_view line : split(span.text, '\n'))
        lines.push_back(run(span, line, own));
      out += join(lines, "<a:br/>");
    }
    out += "</a:p>";
  }
  return prose.empty() ? "<a:p/>" : out;
}

void PptxShapes::add_panel(const Rect& place) {
  shapes_ += fmt::format(
      R"(<p:sp><p:nvSpPr>{}<p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr><a:xfrm>{}</a:xfrm>)"
      R"(<a:prstGeom prst="roundRect"><a:avLst><a:gd name="adj" fmla="val 1500"/></a:avLst></a:prstGeom>)"
      R"({}<a:ln><a:noFill/></a:ln></p:spPr></p:sp>)",
      names("Card"), position(place), fill_of(theme_.panel));
}

void PptxShapes::add_text(const TextBlock& block, std::string_view name,
                          std::string_view placeholder) {
  const bool is_line = name == "Title" || name == "Number";
  shapes_ += fmt::format(
      R"(<p:sp><p:nvSpPr>{}{}</p:nvSpPr><p:spPr><a:xfrm>{}</a:xfrm>)"
      R"(<a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr><p:txBody>)"
      R"(<a:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0" anchor="{}"><a:normAutofit/></a:bodyPr>)"
      R"(<a:lstStyle/>{}</p:txBody></p:sp>)",
      names(name),
      placeholder.empty()
          ? R"(<p:cNvSpPr txBox="1"/><p:nvPr/>)"
          : fmt::format(
                R"(<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph {}/></p:nvPr>)",
                placeholder),
      position(block.place), is_line ? "ctr" : "t", paragraphs(block.prose, block.pen));
}

void PptxShapes::add_table(const SlideParts& parts) {
  const auto& rows = parts.table;
  const Rect place = placement_.of(parts.table_place);
  // A column's width is proportional to its longest cell, up to a limit.
  std::vector<double> weights(rows.front().size());
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      weights[i] = std::max(weights[i], std::min(static_cast<double>(row[i].size()) + 4, 36.0));
  }
  std::string table;
  for (const double weight : weights)
    table +=
        fmt::format(R"(<a:gridCol w="{}"/>)",
                    std::llround(place.w * weight / std::reduce(weights.begin(), weights.end())));
  table += "</a:tblGrid>";
  const double height = std::min(place.h / static_cast<double>(rows.size()),
                                 2.7 * parts.table_size * placement_.scale());
  for (const auto& row : rows) {
    const bool is_heading = &row == rows.data();
    table += fmt::format(R"(<a:tr h="{}">)", std::llround(height));
    for (const std::string& cell : row) {
      table += fmt::format(
          R"(<a:tc><a:txBody><a:bodyPr/><a:lstStyle/>{}</a:txBody><a:tcPr anchor="ctr"><a:lnB w="9525">{}</a:lnB>{}</a:tcPr></a:tc>)",
          paragraphs(plain_prose(cell, is_heading ? Font::bold : Font::regular),
                     {0.92 * parts.table_size}),
          fill_of(theme_.rule),
          fill_of(is_heading ? theme_.tint(theme_.accent, 0.15) : theme_.panel));
    }
    table += "</a:tr>";
  }
  shapes_ += fmt::format(
      R"(<p:graphicFrame><p:nvGraphicFramePr>{}<p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr><p:xfrm>{}</p:xfrm>)"
      R"(<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table">)"
      R"(<a:tbl><a:tblPr firstRow="1"/><a:tblGrid>{}</a:tbl></a:graphicData></a:graphic></p:graphicFrame>)",
      names("Table"), position(parts.table_place), table);
}

void PptxShapes::add_figure(const Rect& place, const std::string& description,
                            const std::string& png, const std::string& svg) {
  shapes_ += fmt::format(
      R"(<p:pic><p:nvPicPr>{}<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr/></p:nvPicPr>)"
      R"(<p:blipFill><a:blip r:embed="{}"><a:extLst><a:ext uri="{{96DAC541-7B7A-43D3-8B79-37D633B846F1}}">)"
      R"(<asvg:svgBlip xmlns:asvg="http://schemas.microsoft.com/office/drawing/2016/SVG/main" r:embed="{}"/>)"
      R"(</a:ext></a:extLst></a:blip><a:stretch><a:fillRect/></a:stretch></p:blipFill>)"
      R"(<p:spPr><a:xfrm>{}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr></p:pic>)",
      names("Figure", description), png, svg, position(place));
}

void PptxShapes::add_line(const Line& line) {
  const auto [left, right] = std::ranges::minmax(line.points, {}, &Point::x);
  const auto [top, bottom] = std::ranges::minmax(line.points, {}, &Point::y);
  const Rect box = Rect{left.x, top.y, right.x - left.x, bottom.y - top.y}.at_least(1);
  const auto units = [&](double pixels) { return std::llround(pixels * placement_.scale()); };
  std::string path;
  for (const Point& point : line.points)
    path +=
        fmt::format(R"(<a:{0}><a:pt x="{1}" y="{2}"/></a:{0}>)", path.empty() ? "moveTo" : "lnTo",
                    units(point.x - box.x), units(point.y - box.y));
  shapes_ += fmt::format(
      R"(<p:sp><p:nvSpPr>{}<p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr><a:xfrm>{}</a:xfrm>)"
      R"(<a:custGeom><a:pathLst><a:path w="{}" h="{}" fill="none">{}</a:path></a:pathLst></a:custGeom>)"
      R"(<a:noFill/><a:ln w="{}" cap="rnd">{}<a:round/></a:ln></p:spPr></p:sp>)",
      names("Pen"), position(box), units(box.w), units(box.h), path, units(line.width),
      fill_of(line.colour));
}

std::string PptxShapes::result() const {
  return fmt::format(
      R"(<p:cSld><p:bg><p:bgPr>{}<a:effectLst/></p:bgPr></p:bg><p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/>)"
      R"(<p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>{}</p:spTree></p:cSld>)",
      fill_of(theme_.page), shapes_);
}

}  // namespace warpscope
