#pragma once

#include <optional>
#include <type_traits>

#include "core/store/database/database.h"

// Shorthand for SQLiteCpp's statements, with std::optional for NULL.

namespace outspan {

// Rewinds the statement and gives it these parameters.
template <class... Values>
SQLite::Statement& with(SQLite::Statement& statement, const Values&... values) {
  statement.reset();
  int place = 0;
  const auto bind = [&]<class T>(const T& value) {
    if constexpr (requires { value.has_value(); }) {
      value ? statement.bind(++place, *value) : statement.bind(++place);
    } else {
      statement.bind(++place, value);
    }
  };
  (bind(values), ...);
  return statement;
}

// Returns the number of rows changed.
template <class... Values>
int execute(SQLite::Database& db, const char* sql, const Values&... values) {
  SQLite::Statement statement(db, sql);
  return with(statement, values...).exec();
}

// Copies the current row's columns, in order.
template <class... Values>
void read_row(SQLite::Statement& row, Values&... values) {
  int place = 0;
  const auto read = []<class T>(const auto& self, const SQLite::Column& column, T& value) -> void {
    if constexpr (requires { value.has_value(); }) {
      column.isNull() ? value.reset() : self(self, column, value.emplace());
    } else if constexpr (std::is_floating_point_v<T>) {
      value = column.getDouble();
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(column.getInt64());
    } else {
      value = column.getString();
    }
  };
  (read(read, row.getColumn(place++), values), ...);
}

}  // namespace outspan
