import { defineConfig } from "vite";

export default defineConfig({ build: { rolldownOptions: { input: "test.html" } } });
