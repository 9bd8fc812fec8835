#include "ui/charts/print/plot_dialog.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QScrollArea>
#include <QSettings>
#include <QStackedWidget>
#include <array>

#include "ui/common/controls.h"
#include "ui/common/dialogs.h"
#include "ui/common/text.h"
#include "ui/common/widgets.h"

namespace outspan {
namespace {

struct PictureFormat {
  const char* name;
  const char* extension;
  std::string (Printer::*bytes)() const;
};

constexpr std::array picture_formats{PictureFormat{"PDF", "pdf", &Printer::pdf},
                                     PictureFormat{"SVG", "svg", &Printer::svg},
                                     PictureFormat{"PNG", "png", &Printer::png}};

// The widths of text in the ACL template.
constexpr int column_mm = 77;
constexpr int page_mm = 160;
constexpr int tallest_mm = 230;
constexpr double preview_pixels_in_a_point = 1.5;
constexpr int previewed_characters = 20'000;

}  // namespace

PlotDialog::PlotDialog(Printable plot, QWidget* parent)
    : QDialog(parent),
      plot_(std::move(plot)),
      format_(new QComboBox),
      place_(new QComboBox),
      width_(new QSpinBox),
      type_size_(new QDoubleSpinBox),
      ink_(new QComboBox),
      parts_(new QListWidget),
      previews_(new QStackedWidget),
      desk_(new QScrollArea),
      picture_(new QLabel),
      text_(new QPlainTextEdit),
      size_(muted_label()),
      notice_(new Notice),
      save_(new QPushButton("Save…")) {
  setWindowTitle("Export the plot");
  setAttribute(Qt::WA_DeleteOnClose);
  size_->setObjectName("size");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  buttons->addButton(save_, QDialogButtonBox::AcceptRole);
  auto* grid = new QGridLayout(this);
  grid->addLayout(make_form(), 0, 0, 2, 1);
  grid->addWidget(make_preview(), 0, 1);
  grid->addWidget(size_, 1, 1);
  grid->addWidget(notice_, 2, 0, 1, 2);
  grid->addWidget(buttons, 3, 0, 1, 2);
  grid->setColumnStretch(1, 1);
  grid->setRowStretch(0, 1);
  resize(1100, 620);
  recall();

  connect(place_, &QComboBox::activated, this, [this] {
    if (place_->currentData().isValid()) width_->setValue(place_->currentData().toInt());
  });
  for (QComboBox* box : {format_, ink_}) connect(box, &QComboBox::currentIndexChanged, this, &PlotDialog::show_preview);
  connect(width_, &QSpinBox::valueChanged, this, &PlotDialog::show_preview);
  connect(type_size_, &QDoubleSpinBox::valueChanged, this, &PlotDialog::show_preview);
  connect(parts_, &QListWidget::itemChanged, this, &PlotDialog::show_preview);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(save_, &QPushButton::clicked, this, &PlotDialog::choose_file);
  show_preview();
}

QLayout* PlotDialog::make_form() {
  for (const PictureFormat& format : picture_formats) format_->addItem(format.name, format.extension);
  for (const NumbersFormat& format : plot_.numbers) format_->addItem(format.name, format.extension);
  place_->addItem("One column", column_mm);
  place_->addItem("The page", page_mm);
  place_->addItem("Other");
  width_->setRange(50, 400);
  width_->setSuffix(" mm");
  width_->setKeyboardTracking(false);
  type_size_->setRange(5, 14);
  type_size_->setDecimals(1);
  type_size_->setSingleStep(0.5);
  type_size_->setSuffix(" pt");
  type_size_->setKeyboardTracking(false);
  ink_->addItems({"Colour", "Grey"});
  ink_->setToolTip("Either way, lines differ in their dashes and symbols too");
  parts_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  parts_->setTextElideMode(Qt::ElideMiddle);
  for (const QString& part : plot_.parts) (new QListWidgetItem(part, parts_))->setToolTip(plain_tip(part));

  auto* form = new QFormLayout;
  const auto add = [form](const QString& caption, const char* name, QWidget* field) {
    field->setObjectName(name);
    form->addRow(caption, field);
  };
  add("&Format", "format", format_);
  add("To fi&ll", "place", place_);
  add("&Width", "width", width_);
  add("&Type size", "type size", type_size_);
  add("&Ink", "ink", ink_);
  add("&Show", "parts", parts_);
  form->addRow("", in_a_row({new QWidget, button("All", [this] { tick_all(true); }),
                             button("None", [this] { tick_all(false); })}));
  return form;
}

QWidget* PlotDialog::make_preview() {
  picture_->setObjectName("picture");
  picture_->setAccessibleName("Preview");
  picture_->setAlignment(Qt::AlignCenter);
  picture_->setMargin(10);
  desk_->setBackgroundRole(QPalette::Mid);
  desk_->setWidgetResizable(true);
  desk_->setWidget(picture_);
  text_->setAccessibleName("Preview");
  text_->setReadOnly(true);
  text_->setLineWrapMode(QPlainTextEdit::NoWrap);
  text_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  previews_->addWidget(desk_);
  previews_->addWidget(text_);
  return previews_;
}

void PlotDialog::recall() {
  const QSettings settings;
  format_->setCurrentIndex(std::max(0, format_->findData(settings.value("plots/format", "pdf"))));
  width_->setValue(settings.value("plots/width", page_mm).toInt());
  type_size_->setValue(settings.value("plots/type_size", PrintStyle().type_size).toDouble());
  ink_->setCurrentIndex(settings.value("plots/grey").toBool() ? 1 : 0);
  const QStringList left_out = settings.value("plots/left_out/" + plot_.name).toStringList();
  const bool any_stays =
      std::ranges::any_of(plot_.parts, [&](const QString& part) { return !left_out.contains(part); });
  for (int part = 0; part < parts_->count(); ++part) {
    parts_->item(part)->setCheckState(any_stays && left_out.contains(plot_.parts[part]) ? Qt::Unchecked : Qt::Checked);
  }
}

void PlotDialog::remember() const {
  const PrintStyle style = print_style();
  QStringList left_out;
  for (int part = 0; part < parts_->count(); ++part) {
    if (!style.chosen[part]) left_out << plot_.parts[part];
  }
  QSettings settings;
  settings.setValue("plots/format", format_->currentData());
  settings.setValue("plots/width", width_->value());
  settings.setValue("plots/type_size", style.type_size);
  settings.setValue("plots/grey", style.grey);
  settings.setValue("plots/left_out/" + plot_.name, left_out);
}

void PlotDialog::tick_all(bool ticked) {
  QSignalBlocker quiet(parts_);
  for (int part = 0; part < parts_->count(); ++part) {
    parts_->item(part)->setCheckState(ticked ? Qt::Checked : Qt::Unchecked);
  }
  quiet.unblock();
  show_preview();
}

PrintStyle PlotDialog::print_style() const {
  PrintStyle style{.width_mm = static_cast<double>(width_->value()),
                   .type_size = type_size_->value(),
                   .grey = ink_->currentIndex() == 1};
  for (int part = 0; part < parts_->count(); ++part) {
    style.chosen.push_back(parts_->item(part)->checkState() == Qt::Checked);
  }
  return style;
}

// Null if a picture is chosen.
const NumbersFormat* PlotDialog::numbers_format() const {
  const auto index = format_->currentIndex() - std::ssize(picture_formats);
  return index < 0 ? nullptr : &plot_.numbers.at(index);
}

void PlotDialog::show_preview() {
  const NumbersFormat* numbers = numbers_format();
  const int place = place_->findData(width_->value());
  place_->setCurrentIndex(place < 0 ? place_->count() - 1 : place);
  for (QWidget* field : std::initializer_list<QWidget*>{place_, width_, type_size_, ink_}) field->setEnabled(!numbers);
  previews_->setCurrentWidget(numbers ? static_cast<QWidget*>(text_) : desk_);
  picture_->clear();
  text_->clear();
  size_->clear();

  const std::vector<bool> chosen = print_style().chosen;
  const bool nothing = !chosen.empty() && std::ranges::count(chosen, true) == 0;
  save_->setDisabled(nothing);
  notice_->say(nothing ? "Tick what to show." : "", Notice::Tone::info);
  if (nothing) return;
  if (!numbers) return show_picture();
  const QString text = qs(numbers->text(chosen));
  text_->setPlainText(text.left(previewed_characters));
  if (text.size() > previewed_characters) size_->setText("The first of " + counted(text.count('\n'), "line") + ".");
}

void PlotDialog::show_picture() {
  const Printer printer(plot_, print_style());
  QPixmap picture = QPixmap::fromImage(printer.image(preview_pixels_in_a_point * devicePixelRatioF()));
  picture.setDevicePixelRatio(devicePixelRatioF());
  picture_->setPixmap(picture);
  const QSize mm = (QSizeF(printer.size()) / points_in_a_mm).toSize();
  size_->setText(QString("%1 × %2 mm. Place it without scaling, and its type is %3 pt.")
                     .arg(mm.width())
                     .arg(mm.height())
                     .arg(type_size_->value()));
  if (!printer.fits()) {
    notice_->say("This plot cannot be made so narrow. Show less of it, or use smaller type.", Notice::Tone::warning);
  } else if (mm.height() > tallest_mm) {
    notice_->say("This is taller than a page. Show less of it, or make it wider.", Notice::Tone::warning);
  }
}

void PlotDialog::choose_file() {
  const QString extension = format_->currentData().toString();
  const QString filter = extension.toUpper() + " (*." + extension + ")";
  ask_file_to_save(this, windowTitle(), plot_.name + '.' + extension, {filter},
                   [this](const Path& file) { save(file); });
}

void PlotDialog::save(const Path& file) {
  if (const NumbersFormat* numbers = numbers_format()) {
    write_file(file, numbers->text(print_style().chosen));
  } else {
    const PictureFormat& format = picture_formats.at(format_->currentIndex());
    write_file(file, std::invoke(format.bytes, Printer(plot_, print_style())));
  }
  remember();
  accept();
}

}  // namespace outspan
