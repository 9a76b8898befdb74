// Compiled device code: a cubin, its variables and its kernels.
#pragma once

#include "instruction.h"

#include <map>
#include <span>

struct Module;

struct Kernel {
  struct Parameter {
    u32 offset, bytes;
  };
  Module *module = nullptr;
  std::string name;
  std::vector<Instruction> code;
  std::vector<Parameter> parameters;
  u32 parameter_start = 0;  // in constant bank 0
  std::span<char> banks[5]; // of constant memory
  int registers = 0;
  u32 thread_limit = 1024; // from __launch_bounds__
  size_t stack_bytes = 0, static_shared_bytes = 0;
  size_t dynamic_shared_limit = 0; // until a program opts in to more
};

struct Module {
  // The image is a cubin or a fat binary. It is unpacked on first use.
  explicit Module(const void *image) : image((const char *)image) {}

  bool load();                             // false if it has no code for this GPU
  Kernel *kernel(const std::string &name); // null if there is none
  std::string source_line(const Kernel &kernel, u32 offset) const; // needs -lineinfo

private:
  void place_variables();

  const char *image;
  std::string folder, cubin;
  std::map<int, std::span<char>> placed; // by section number
  std::map<std::string, Kernel> kernels;
};

std::string demangled(const std::string &name);
