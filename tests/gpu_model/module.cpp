// Unpacks device code with cuobjdump, and reads what the cubin says about each kernel.
#include "module.h"

#include "elf_file.h"
#include "machine.h"

#include <cxxabi.h>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <unistd.h>

namespace fs = std::filesystem;
using std::string;

template <class T> static T read_at(const char *place) {
  T value;
  memcpy(&value, place, sizeof value);
  return value;
}

static string read_file(const string &path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

// Runs a command in a folder, and returns its output.
static string run_tool(const string &folder, const string &command) {
  string quoted;
  for (char c : folder)
    quoted += c == '\'' ? "'\\''" : string(1, c);
  FILE *pipe = popen(("unset LD_PRELOAD; cd '" + quoted + "' && " + command).c_str(), "r");
  string output;
  char buffer[1 << 16];
  while (size_t count = pipe ? fread(buffer, 1, sizeof buffer, pipe) : 0)
    output.append(buffer, count);
  if (!pipe || pclose(pipe))
    stop("'%s' failed in %s", command.c_str(), folder.c_str());
  return output;
}

// Other processes may share the cache, so a file appears whole or not at all.
static void write_file(const string &path, std::string_view bytes) {
  const string draft = path + "." + std::to_string(getpid());
  if (!(std::ofstream(draft) << bytes << std::flush))
    stop("cannot write %s", draft.c_str());
  fs::rename(draft, path);
}

static bool is_cubin(const char *image) {
  return !memcmp(image, ELFMAG, SELFMAG);
}

static std::string_view whole_image(const char *image) {
  constexpr u32 FAT_BINARY = 0xba55ed50;
  if (read_at<u32>(image) == FAT_BINARY)
    return {image, read_at<uint16_t>(image + 6) + read_at<u64>(image + 8)};
  if (!is_cubin(image))
    stop("only machine code can be loaded, not PTX: use nvrtcGetCUBIN, with -arch=sm_%d",
         gpu().architecture);
  const Elf64_Ehdr &header = ElfFile{image}.header();
  return {image, std::max(header.e_shoff + header.e_shnum * header.e_shentsize,
                          header.e_phoff + header.e_phnum * header.e_phentsize)};
}

static int architecture_of(const string &cubin) {
  const Elf64_Ehdr &header = ElfFile{cubin.data()}.header();
  return header.e_flags >> (header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0) & 255;
}

// This GPU's cubin, or nothing.
static string extract_cubin(std::string_view image, const string &folder) {
  if (is_cubin(image.data()))
    return architecture_of(string(image)) == gpu().architecture ? string(image) : "";
  const string scratch = folder + "/" + std::to_string(getpid());
  fs::create_directories(scratch);
  write_file(scratch + "/code.fatbin", image);
  run_tool(scratch, "cuobjdump -xelf all code.fatbin");
  string cubin;
  for (const auto &file : fs::directory_iterator(scratch))
    if (file.path().extension() == ".cubin")
      if (string bytes = read_file(file.path()); architecture_of(bytes) == gpu().architecture)
        cubin = bytes;
  fs::remove_all(scratch);
  return cubin;
}

bool Module::load() {
  if (!folder.empty())
    return !cubin.empty();
  const std::string_view bytes = whole_image(image);
  const char *cache = getenv("GPU_MODEL_CODE");
  if (!cache)
    stop("start the program through gpu-model");
  folder = string(cache) + "/" + std::to_string(std::hash<std::string_view>()(bytes)) + gpu().name;
  fs::create_directories(folder);
  if (!fs::exists(folder + "/code.cubin"))
    write_file(folder + "/code.cubin", extract_cubin(bytes, folder));
  cubin = read_file(folder + "/code.cubin");
  if (!cubin.empty())
    place_variables();
  return !cubin.empty();
}

// Gives memory to __constant__ and __device__ variables. Bank 4 holds the latter's addresses.
void Module::place_variables() {
  const ElfFile elf{cubin.data()};
  for (const Elf64_Shdr &section : elf.sections()) {
    if (!elf.name(section).starts_with(".nv.global") &&
        !elf.name(section).starts_with(".nv.constant"))
      continue;
    char *memory = allocate_device(section.sh_size);
    memset(memory, 0, section.sh_size);
    if (elf.name(section) != ".nv.global")
      memcpy(memory, elf.start + section.sh_offset, section.sh_size);
    placed[&section - elf.sections().data()] = {memory, section.sh_size};
  }
  const Elf64_Shdr &table = *elf.find(".symtab");
  const auto symbols = elf.contents<Elf64_Sym>(table);
  for (const Elf64_Shdr &section : elf.sections()) {
    if ((section.sh_type != SHT_REL && section.sh_type != SHT_RELA) ||
        !placed.contains(section.sh_info))
      continue;
    for (size_t at = 0; at < section.sh_size; at += section.sh_entsize) {
      Elf64_Rela entry = {};
      memcpy(&entry, elf.start + section.sh_offset + at, section.sh_entsize);
      const Elf64_Sym &symbol = symbols[ELF64_R_SYM(entry.r_info)];
      if (!placed.contains(symbol.st_shndx))
        continue; // a function, such as printf: calling it stops the run
      char *place = &placed[section.sh_info][entry.r_offset];
      const char *address = placed[symbol.st_shndx].data() + symbol.st_value +
                            (section.sh_type == SHT_REL ? read_at<i64>(place) : entry.r_addend);
      memcpy(place, &address, sizeof address);
    }
  }
}

// A record of .nv.info is a format, a tag, and 16 bits: its value, or the size of what follows.
static void read_attributes(const ElfFile &elf, const string &section, Kernel &kernel) {
  enum { SIZED = 4 };
  enum { MAX_THREADS = 5, PARAM_CBANK = 10, MIN_STACK_SIZE = 0x12, KPARAM_INFO = 0x17 };
  enum { REGCOUNT = 0x2f, KPARAM_INFO_V2 = 0x45 };
  const Elf64_Shdr &table = *elf.find(".symtab");
  const auto records = elf.contents<char>(*elf.find(section));
  for (const char *at = records.data(); at < records.data() + records.size();
       at += 4 + (at[0] == SIZED ? read_at<uint16_t>(at + 2) : 0)) {
    const auto word = [&](int k) { return read_at<u32>(at + 4 + 4 * k); };
    const auto is_this_kernel = [&] {
      return kernel.name == elf.name(table, elf.contents<Elf64_Sym>(table)[word(0)]);
    };
    const int tag = (unsigned char)at[1];
    if (tag == REGCOUNT && is_this_kernel())
      kernel.registers = word(1);
    if (tag == MIN_STACK_SIZE && is_this_kernel())
      kernel.stack_bytes = word(1);
    if (tag == MAX_THREADS)
      kernel.thread_limit = word(0) * word(1) * word(2);
    if (tag == PARAM_CBANK)
      kernel.parameter_start = word(1) & 0xffff;
    if (tag == KPARAM_INFO_V2)
      stop("%s has over 4 kB of parameters, which is not modelled", kernel.name.c_str());
    if (tag == KPARAM_INFO) {
      const size_t ordinal = word(1) & 0xffff;
      kernel.parameters.resize(std::max(kernel.parameters.size(), ordinal + 1));
      kernel.parameters[ordinal] = {word(1) >> 16, word(2) >> 18};
    }
  }
}

Kernel *Module::kernel(const string &name) {
  if (kernels.contains(name))
    return &kernels[name];
  if (!load() || !ElfFile{cubin.data()}.find(".text." + name))
    return nullptr;
  const ElfFile elf{cubin.data()};
  Kernel &kernel = kernels[name];
  kernel.module = this;
  kernel.name = name;
  read_attributes(elf, ".nv.info", kernel);
  read_attributes(elf, ".nv.info." + name, kernel);
  if (const Elf64_Shdr *shared = elf.find(".nv.shared." + name))
    kernel.static_shared_bytes =
        shared->sh_size - std::min<u64>(shared->sh_size, gpu().shared_start);
  kernel.dynamic_shared_limit = (48 << 10) - kernel.static_shared_bytes;
  for (size_t bank = 0; bank < std::size(kernel.banks); bank++)
    for (const string &suffix : {string(), "." + name})
      if (const Elf64_Shdr *section = elf.find(".nv.constant" + std::to_string(bank) + suffix))
        kernel.banks[bank] = placed[section - elf.sections().data()];

  const string listing = folder + "/" + std::to_string(std::hash<string>()(name)) + ".sass";
  if (!fs::exists(listing))
    write_file(listing, run_tool(folder, "cuobjdump -sass -fun '" + name + "' code.cubin"));
  kernel.code = decode(read_file(listing));
  if (kernel.code.size() * 16 != elf.find(".text." + name)->sh_size)
    stop("%s does not match the cubin beside it", listing.c_str());
  return &kernel;
}

string Module::source_line(const Kernel &kernel, u32 offset) const {
  char label[16];
  snprintf(label, sizeof label, "/*%04x*/", offset);
  const string text = run_tool(folder, "nvdisasm -g -c code.cubin || true");
  const size_t start = text.find("\n.text." + kernel.name + ":");
  const size_t line = text.rfind("//## File ", text.find(label, start));
  if (start == string::npos || line == string::npos || line < start)
    return "compile with -lineinfo to see the source line";
  return text.substr(line + 5, text.find('\n', line) - line - 5);
}

string demangled(const string &name) {
  char *text = name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), 0, 0, 0) : nullptr;
  string result = text ?: name;
  free(text);
  return result;
}
