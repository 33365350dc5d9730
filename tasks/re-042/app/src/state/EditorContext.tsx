import { createContext, useContext, useReducer, type Dispatch, type ReactNode } from 'react';
import type { Clip } from './clips';
import { initialState, reducer, type Action, type EditorState } from './reducer';

interface Editor extends EditorState {
  selected: Clip | undefined;
  dispatch: Dispatch<Action>;
}

const EditorContext = createContext<Editor | null>(null);

export function EditorProvider({ children }: { children: ReactNode }) {
  const [state, dispatch] = useReducer(reducer, initialState);
  const selected = state.clips.find((clip) => clip.id === state.selectedId);

  return (
    <EditorContext.Provider value={{ ...state, selected, dispatch }}>
      {children}
    </EditorContext.Provider>
  );
}

export function useEditor(): Editor {
  const editor = useContext(EditorContext);
  if (!editor) throw new Error('useEditor needs an EditorProvider');
  return editor;
}
